import type { CHAT_METHODS, PageContext, TranscriptEntry } from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import { clip } from '../../../protocol/text.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { HostLink } from '../host-link.ts'
import { withoutSecrets } from '../reading/secrets.ts'
import { type Conversation, followSteps } from '../tabs/conversation.ts'
import { conversationFor, conversations, endedConversations, registryChanged, save, tabsOf } from '../tabs/registry.ts'
import { share } from './tab-commands.ts'

export type EntryListener = (notice: { conversationId: string; entry: TranscriptEntry }) => void

export const entryListeners = new Set<EntryListener>()

/** These go to the host as they are. */
export function passedOn(host: HostLink): Handlers<typeof CHAT_METHODS> {
  return {
    agents: () => host.connected.request('agents', null),
    findOllama: () => host.connected.request('findOllama', null),
    addOllama: (params) => host.connected.request('addOllama', params),
    entries: (params) => host.connected.request('entries', params),
    permit: (params) => host.connected.request('permit', params),
    transcripts: () => host.connected.request('transcripts', null),
    exportTranscript: (params) => host.connected.request('exportTranscript', params),
    deleteTranscript: (params) => host.connected.request('deleteTranscript', params),
  }
}

function requireChat({ info, record, turn }: Conversation): void {
  if (!info.fromPanel)
    throw new ToolError('INVALID_ARGUMENT', 'This conversation has an agent of its own. Start a new one to chat.')
  if (record.isPaused) throw new ToolError('PAUSED', 'This conversation is paused. Resume it first.')
  if (turn !== 'idle') throw new ToolError('BUSY', 'The agent is still answering. Wait for it, or press Stop.')
}

async function capture(conversation: Conversation, chromeId: number): Promise<PageContext | undefined> {
  const { url = '', title = '' } = await chrome.tabs.get(chromeId).catch(() => {
    throw new ToolError('TAB_CLOSED', 'The page that you were viewing has been closed, so nothing was sent.')
  })
  if (!isWebUrl(url)) return undefined
  const { id: tabId } = await share(conversation, chromeId)
  return withoutSecrets(
    { tabId, url: clip(url, LIMITS.urlChars), title: clip(title, LIMITS.titleChars) },
    conversation.secrets,
  )
}

function startTurn(
  host: HostLink,
  conversation: Conversation,
  agentId: string,
  message?: { text: string; page?: PageContext },
): Promise<null> {
  const tabIds = tabsOf(conversation).map(({ id }) => id)
  return host.connected.request('startTurn', { conversation: conversation.info, agentId, message, tabIds })
}

export async function send(
  host: HostLink,
  conversation: Conversation,
  { agentId, text, chromeId }: { agentId: string; text: string; chromeId?: number },
): Promise<null> {
  requireChat(conversation)
  const page = chromeId === undefined ? undefined : await capture(conversation, chromeId)
  return startTurn(host, conversation, agentId, { text, page })
}

export async function retry(host: HostLink, conversation: Conversation, agentId: string): Promise<null> {
  requireChat(conversation)
  const entries = await host.connected.request('entries', { conversationId: conversation.info.id })
  const page = entries.flatMap(({ body }) => (body.kind === 'user' && body.page) || []).at(-1)
  if (page) conversation.record.thisPage = page.tabId
  return startTurn(host, conversation, agentId)
}

export async function reopen(host: HostLink, conversationId: string): Promise<void> {
  const { title, project } = await host.connected.request('describeTranscript', { conversationId })
  const nextRef = endedConversations.get(conversationId)?.record.nextRef ?? 1
  endedConversations.delete(conversationId)
  const { record } = conversationFor({ id: conversationId, label: title, project, fromPanel: true })
  record.nextRef = Math.max(record.nextRef, nextRef)
}

export async function pickProject(host: HostLink, { info }: Conversation, path: string): Promise<void> {
  if (!info.fromPanel) throw new ToolError('INVALID_ARGUMENT', "This conversation's project is its agent's.")
  info.project = await host.connected.request('pickProject', { conversation: info, path })
}

export function onTurn({ conversationId, state }: { conversationId: string; state: Conversation['turn'] }): void {
  const conversation = conversations.get(conversationId)
  if (conversation) conversation.turn = state
  save()
  registryChanged.beat()
}

/** Steps go to the transcript, and no turn outlives its host. */
export function followChats(host: HostLink): void {
  followSteps((conversationId, step) => {
    if (step.durationMs !== undefined && conversations.get(conversationId)?.info.fromPanel)
      host.peer?.notify('step', { conversationId, step })
  })
  host.changed.listen(() => {
    if (!host.peer) for (const conversationId of conversations.keys()) onTurn({ conversationId, state: 'idle' })
  })
}
