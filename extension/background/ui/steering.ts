import { ToolError } from '../../../protocol/errors.ts'
import { PAUSE_COMMAND } from '../../../protocol/panel-link.ts'
import { onCancelBar } from '../cdp/session.ts'
import type { Services } from '../context/tool-context.ts'
import type { HostLink } from '../link/host-link.ts'
import { type Conversation, pausedError } from '../tabs/conversation.ts'

type SteeringDeps = { host: HostLink; services: Services }

/** Stop, Pause, Resume and End. */
export class Steering {
  readonly #host: HostLink
  readonly #services: Services

  constructor({ host, services }: SteeringDeps) {
    this.#host = host
    this.#services = services
  }

  /** The running call ends here and now, and the host drops those that wait. */
  stop(conversation: Conversation, message: string = 'The user pressed Stop. Do not try again unless they ask.'): void {
    conversation.operation?.abort(new ToolError('CANCELLED', message))
    this.#services.approvals.withdrawAll(conversation)
    this.#host.peer?.notify('stop', { conversationId: conversation.info.id, code: 'CANCELLED', message })
  }

  pause(conversation: Conversation): void {
    conversation.update({ isPaused: true })
    this.stop(conversation, pausedError().message)
  }

  resume(conversation: Conversation): void {
    conversation.update({ isPaused: undefined })
  }

  async end(conversation: Conversation): Promise<void> {
    const conversationId = conversation.info.id
    this.stop(conversation, 'The user has ended this conversation. Its tabs are no longer yours.')
    await this.#host.peer?.request('endConversation', { conversationId }).catch(() => {})
    await this.#services.ownership.endConversation(conversationId)
  }

  /** The keyboard shortcut, and Cancel on Chrome's debugging bar, pause every conversation. */
  followPauseRequests(): void {
    const { registry } = this.#services
    const pauseAll = async (): Promise<void> => {
      await registry.restored
      for (const conversation of registry.conversations) this.pause(conversation)
    }
    chrome.commands.onCommand.addListener((command) => command === PAUSE_COMMAND && pauseAll())
    onCancelBar(pauseAll)
  }
}
