import { isUnnamed, titleFrom, type UserMessage } from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import type { HostLink } from '../link/host-link.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { type PageDeps, shareViewed } from './message-page.ts'

export type ChatDeps = PageDeps & { host: HostLink }

function requireChat({ info, record, turn }: Conversation): void {
  if (!info.fromPanel)
    throw new ToolError('INVALID_ARGUMENT', 'This conversation has an agent of its own. Start a new one to chat.')
  if (record.isPaused) throw new ToolError('PAUSED', 'This conversation is paused. Resume it first.')
  if (turn !== 'idle') throw new ToolError('BUSY', 'The agent is still answering. Wait for it, or press Stop.')
}

async function startTurn(
  { host, services }: ChatDeps,
  conversation: Conversation,
  agentId: string,
  message?: UserMessage,
): Promise<null> {
  const tabIds = services.registry.tabsOf(conversation).map(({ id }) => id)
  await host.connected.request('startTurn', { conversation: conversation.info, agentId, message, tabIds })
  const { label } = conversation.info
  const name = message && isUnnamed(label) ? titleFrom(conversation.redactor.redact(message.text)) : label
  conversation.updateInfo({ agentId, label: name })
  return null
}

export async function send(
  deps: ChatDeps,
  conversation: Conversation,
  { agentId, chromeId, text, selection, files, isPageLeftOut }: UserMessage & { agentId: string; chromeId?: number },
): Promise<null> {
  requireChat(conversation)
  const page = chromeId === undefined ? undefined : await shareViewed(deps, conversation, chromeId)
  return startTurn(deps, conversation, agentId, { text, page, selection: page && selection, files, isPageLeftOut })
}

export async function retry(deps: ChatDeps, conversation: Conversation, agentId: string): Promise<null> {
  requireChat(conversation)
  const entries = await deps.host.connected.request('entries', { conversationId: conversation.info.id })
  const page = entries.flatMap(({ body }) => (body.kind === 'user' && body.page) || []).at(-1)
  if (page) conversation.update({ thisPage: page.tabId })
  return startTurn(deps, conversation, agentId)
}

export async function reopen({ host, services }: ChatDeps, conversationId: string): Promise<void> {
  const { title, project, agentId } = await host.connected.request('describeTranscript', { conversationId })
  services.registry.conversationFor({ id: conversationId, label: title, project, agentId, fromPanel: true })
}

export async function pickProject({ host }: ChatDeps, conversation: Conversation, path: string): Promise<void> {
  const { info } = conversation
  if (!info.fromPanel)
    throw new ToolError(
      'INVALID_ARGUMENT',
      "This conversation's agent sets its project. Start a new conversation to pick one.",
    )
  const project = (await host.connected.request('pickProject', { conversation: info, path })) || undefined
  if (project !== info.project) conversation.updateInfo({ project, previewOrigin: undefined })
}
