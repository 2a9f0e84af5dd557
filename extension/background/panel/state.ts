import type { ConversationView, PanelState } from '../../../protocol/panel-link.ts'
import type { HostLink } from '../host-link.ts'
import { loadedFilesOf } from '../previews/preview.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { describeTabs } from '../tabs/listing.ts'
import { conversations, endedConversations, restored, tabsOf } from '../tabs/registry.ts'

async function outdatedTabs(host: HostLink, conversation: Conversation): Promise<string[]> {
  const loadedFiles = loadedFilesOf(tabsOf(conversation))
  if (!loadedFiles || !host.peer) return []
  return host.peer.request('outdatedTabs', { conversationId: conversation.info.id, loadedFiles }).catch(() => [])
}

async function viewOf(host: HostLink, conversation: Conversation): Promise<ConversationView> {
  const [described, outdated] = await Promise.all([describeTabs(conversation), outdatedTabs(host, conversation)])
  const tabs = described.flatMap((info) => {
    const tab = tabsOf(conversation).find(({ id }) => id === info.tabId)
    if (!tab) return []
    const isLoading = tab.documents.isNavigating || (tab.documents.top?.stage ?? 'loaded') !== 'loaded'
    const staleness = outdated.includes(tab.id) ? ({ outdated: true, verified: false } as const) : {}
    return [{ ...info, ...staleness, chromeId: tab.chromeId, isLoading }]
  })
  const { info, color, state, record } = conversation
  const questions = [...conversation.questions.values()].map(({ question }) => question)
  return {
    id: info.id,
    label: info.label,
    project: info.project,
    isInTurn: conversation.turn !== 'idle',
    fromPanel: info.fromPanel === true,
    color,
    state,
    tabs,
    questions,
    grants: record.grants,
  }
}

export async function panelState(host: HostLink): Promise<PanelState> {
  await restored
  const views = [...endedConversations.values(), ...conversations.values()].map((conversation) =>
    viewOf(host, conversation),
  )
  return { conversations: await Promise.all(views), connection: host.connection }
}
