import { ToolError } from '../../../protocol/errors.ts'
import { PAUSE_COMMAND } from '../../../protocol/panel-link.ts'
import { onCancelBar } from '../browser/debugger.ts'
import type { HostLink } from '../host-link.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { endConversation } from '../tabs/ownership.ts'
import { conversations, registryChanged, restored, save } from '../tabs/registry.ts'

export function pausedError(): ToolError {
  return new ToolError(
    'PAUSED',
    'The user has paused this conversation. Tell them what is left; they resume it in the side panel.',
  )
}

/** The running call ends here and now, and the host drops those that wait. */
export function stop(host: HostLink, conversation: Conversation, reason?: ToolError): void {
  const why = reason ?? new ToolError('CANCELLED', 'The user pressed Stop. Do not try again unless they ask.')
  conversation.operation?.abort(why)
  conversation.questions.clear()
  host.peer?.notify('stop', { conversationId: conversation.info.id, code: why.code, message: why.message })
  registryChanged.beat()
}

export function pause(host: HostLink, conversation: Conversation): void {
  conversation.record.isPaused = true
  stop(host, conversation, new ToolError('CANCELLED', pausedError().message))
  save()
}

export function resume(conversation: Conversation): void {
  conversation.record.isPaused = undefined
  save()
}

export async function end(host: HostLink, conversation: Conversation): Promise<void> {
  const conversationId = conversation.info.id
  stop(
    host,
    conversation,
    new ToolError('CANCELLED', 'The user has ended this conversation. Its tabs are no longer yours.'),
  )
  await host.peer?.request('endConversation', { conversationId }).catch(() => {})
  await endConversation(conversationId)
}

/** The keyboard shortcut, and Cancel on Chrome's debugging bar, pause every conversation. */
export function followPauseRequests(host: HostLink): void {
  const pauseAll = async (): Promise<void> => {
    await restored
    for (const conversation of conversations.values()) pause(host, conversation)
  }
  chrome.commands.onCommand.addListener((command) => command === PAUSE_COMMAND && pauseAll())
  onCancelBar(pauseAll)
}
