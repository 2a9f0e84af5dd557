import type { PageContext } from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { Services } from '../context/tool-context.ts'
import type { HostLink } from '../link/host-link.ts'
import { bounded } from '../registry/listing.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { share } from './tab-commands.ts'

export type ChatDeps = { host: HostLink; services: Services }
type Message = { text: string; page?: PageContext }

function requireChat({ info, record, turn }: Conversation): void {
  if (!info.fromPanel)
    throw new ToolError('INVALID_ARGUMENT', 'This conversation has an agent of its own. Start a new one to chat.')
  if (record.isPaused) throw new ToolError('PAUSED', 'This conversation is paused. Resume it first.')
  if (turn !== 'idle') throw new ToolError('BUSY', 'The agent is still answering. Wait for it, or press Stop.')
}

/** Shares the tab that the user is viewing, if it shows a web page. */
async function shareViewed(
  services: Services,
  conversation: Conversation,
  chromeId: number,
): Promise<PageContext | undefined> {
  const live = await chrome.tabs.get(chromeId).catch(() => {
    throw new ToolError('TAB_CLOSED', 'The page that you were viewing has been closed, so nothing was sent.')
  })
  if (!isWebUrl(live.url ?? '')) return undefined
  const { id: tabId } = await share(services, conversation, chromeId)
  return { tabId, ...bounded(conversation, live) }
}

function startTurn(
  { host, services }: ChatDeps,
  conversation: Conversation,
  agentId: string,
  message?: Message,
): Promise<null> {
  const tabIds = services.registry.tabsOf(conversation).map(({ id }) => id)
  return host.connected.request('startTurn', { conversation: conversation.info, agentId, message, tabIds })
}

export async function send(
  deps: ChatDeps,
  conversation: Conversation,
  { agentId, text, chromeId }: { agentId: string; text: string; chromeId?: number },
): Promise<null> {
  requireChat(conversation)
  const page = chromeId === undefined ? undefined : await shareViewed(deps.services, conversation, chromeId)
  return startTurn(deps, conversation, agentId, { text, page })
}

export async function retry(deps: ChatDeps, conversation: Conversation, agentId: string): Promise<null> {
  requireChat(conversation)
  const entries = await deps.host.connected.request('entries', { conversationId: conversation.info.id })
  const page = entries.flatMap(({ body }) => (body.kind === 'user' && body.page) || []).at(-1)
  if (page) conversation.update({ thisPage: page.tabId })
  return startTurn(deps, conversation, agentId)
}

export async function reopen({ host, services }: ChatDeps, conversationId: string): Promise<void> {
  const { title, project } = await host.connected.request('describeTranscript', { conversationId })
  services.registry.conversationFor({ id: conversationId, label: title, project, fromPanel: true })
}

export async function pickProject({ host }: ChatDeps, conversation: Conversation, path: string): Promise<void> {
  const { info } = conversation
  if (!info.fromPanel) throw new ToolError('INVALID_ARGUMENT', "This conversation's project is its agent's.")
  conversation.updateInfo({ project: await host.connected.request('pickProject', { conversation: info, path }) })
}
