import { stoppedError, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { PAUSE_COMMAND } from '../../../protocol/panel-link.ts'
import { onCancelBar } from '../cdp/session.ts'
import type { Services } from '../context/tool-context.ts'
import type { HostLink } from '../link/host-link.ts'
import { type Conversation, pausedError } from '../tabs/conversation.ts'

type SteeringDeps = { host: HostLink; services: Services }

/** Stop, Pause, Resume and End. Each is on record before anything else, so it holds whatever dies next. */
export class Steering {
  readonly #host: HostLink
  readonly #services: Services

  constructor({ host, services }: SteeringDeps) {
    this.#host = host
    this.#services = services
  }

  /** An outside agent spends most of its time between calls, so the Stop waits for its next one. A chat's turn just ends. */
  stop(conversation: Conversation): void {
    if (!conversation.info.fromPanel) conversation.update({ stoppedAt: Date.now() })
    setTimeout(() => conversation.isStopped || conversation.update({ stoppedAt: undefined }), LIMITS.stopMs)
    this.#cancelWork(conversation, stoppedError().message)
  }

  pause(conversation: Conversation): void {
    conversation.update({ isPaused: true, stoppedAt: undefined })
    this.#cancelWork(conversation, pausedError().message)
  }

  resume(conversation: Conversation): void {
    conversation.update({ isPaused: undefined, stoppedAt: undefined })
  }

  /** An outside agent is refused from now on. A chat has no agent but its own, so it simply ends. */
  async end(conversation: Conversation): Promise<void> {
    const { id: conversationId, fromPanel } = conversation.info
    if (!fromPanel) conversation.update({ isEndedByUser: true, isPaused: undefined, stoppedAt: undefined })
    this.#cancelWork(conversation, 'The user has ended this conversation. Its tabs are no longer yours.')
    if (fromPanel) return this.#endForGood(conversation)
    this.#host.peer?.notify('endedByUser', { conversationId })
    await this.#services.ownership.takeBackAll(conversation)
  }

  /** The agent goes on in a new conversation. */
  async startAgain(conversation: Conversation): Promise<void> {
    if (conversation.record.isEndedByUser) await this.#endForGood(conversation)
  }

  /** The keyboard shortcut, and Cancel on Chrome's debugging bar, pause every conversation. */
  followPauseRequests(): void {
    const { registry } = this.#services
    const pauseAll = async (): Promise<void> => {
      await registry.restored
      for (const conversation of registry.conversations)
        if (!conversation.record.isEndedByUser) this.pause(conversation)
    }
    chrome.commands.onCommand.addListener((command) => command === PAUSE_COMMAND && pauseAll())
    onCancelBar(pauseAll)
  }

  /** The running call ends here and now, and the host drops those that wait. */
  #cancelWork(conversation: Conversation, message: string): void {
    conversation.operation?.abort(new ToolError('CANCELLED', message))
    this.#services.approvals.withdrawAll(conversation)
    for (const { documents } of this.#services.registry.tabsOf(conversation))
      for (const document of documents.known) if (document.hasToolAtWork) void document.tell('cancelPageTool', null)
    this.#host.peer?.notify('stop', { conversationId: conversation.info.id, code: 'CANCELLED', message })
  }

  async #endForGood({ info: { id: conversationId } }: Conversation): Promise<void> {
    await this.#host.peer?.request('endConversation', { conversationId }).catch(() => {})
    await this.#services.ownership.endConversation(conversationId)
  }
}
