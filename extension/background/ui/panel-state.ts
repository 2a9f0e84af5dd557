import { describeEmulation } from '../../../protocol/emulation.ts'
import type { ConversationView, PanelState } from '../../../protocol/panel-link.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { Services } from '../context/tool-context.ts'
import type { HostLink } from '../link/host-link.ts'
import { explainBlock } from '../policy/site-access.ts'
import { describeTab, loadedFilesOf } from '../registry/listing.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import type { ShownStates } from './shown-states.ts'

export type PanelStateDeps = { host: HostLink; services: Services; states: ShownStates }

async function outdatedAmong(host: HostLink, { info }: Conversation, tabs: Tab[]): Promise<string[]> {
  const loadedFiles = loadedFilesOf(tabs)
  if (!loadedFiles || !host.peer) return []
  return host.peer.request('outdatedTabs', { conversationId: info.id, loadedFiles }).catch(() => [])
}

async function tabView(tab: Tab, outdated: Promise<string[]>, knowsPolicy: boolean): Promise<ConversationView['tabs']> {
  const info = await describeTab(tab, 'user')
  if (!info) return []
  const isLoading = tab.documents.isNavigating || (tab.documents.top?.stage ?? 'loaded') !== 'loaded'
  const staleness = (await outdated).includes(tab.id) ? ({ outdated: true, verified: false } as const) : {}
  // A page without a title is listed under its address.
  const [url, title] = [withoutCredentials(info.url), withoutCredentials(info.title)]
  const block = tab.blockFor(info.url)
  const blockedBy = block && block.why !== 'unapproved' && knowsPolicy ? explainBlock(block) : undefined
  const isLookOnly = tab.conversation.access.siteUnder('look', [info.url]) !== undefined
  const overrides = [
    ...describeEmulation(tab.record.emulation),
    ...tab.overrides.mockLines.map((line) => `Mock ${line}`),
  ]
  return [{ ...info, url, title, ...staleness, chromeId: tab.chromeId, isLoading, blockedBy, isLookOnly, overrides }]
}

async function conversationView(
  { host, services, states }: PanelStateDeps,
  conversation: Conversation,
): Promise<ConversationView> {
  const owned = services.registry.tabsOf(conversation)
  const outdated = outdatedAmong(host, conversation, owned)
  const tabs = (
    await Promise.all(owned.map((tab) => tabView(tab, outdated, host.connection.state === 'connected')))
  ).flat()
  const { info, record } = conversation
  return {
    id: info.id,
    label: info.label,
    agentId: info.agentId,
    project: info.project,
    remote: info.remote?.machine,
    isInTurn: conversation.turn !== 'idle',
    isRecording: record.isRecording && !conversation.hasEnded,
    fromPanel: info.fromPanel === true,
    color: record.color,
    state: states.of(conversation),
    canStartAgain: record.isEndedByUser && !conversation.hasEnded,
    tabs,
    questions: services.approvals.openIn(conversation),
    grants: record.grants,
  }
}

export async function panelState(deps: PanelStateDeps): Promise<PanelState> {
  const { registry } = deps.services
  await registry.restored
  const views = [...registry.ended, ...registry.conversations].map((conversation) =>
    conversationView(deps, conversation),
  )
  return { conversations: await Promise.all(views), connection: deps.host.connection }
}
