import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { GROUP_COLORS } from '../../../protocol/panel-link.ts'
import { clip } from '../../../protocol/text.ts'
import { UNANSWERED_REFS } from '../browser/page-document.ts'
import { firstRef, IS_ISOLATED } from '../isolation.ts'
import { Pulse } from '../pulse.ts'
import { takeHandedSession } from '../upgrade.ts'
import { Conversation } from './conversation.ts'
import { type Profile, profileSchema, type Session, sessionSchema, type TabRecord } from './records.ts'
import { Tab } from './tab.ts'

// Who owns what. This is the truth; Chrome's tab groups only show it, and let the user change it.

const RUN_NAMES = 26 ** 3

export const conversations = new Map<string, Conversation>()
/** The last few that have ended, which the panel still shows. */
export const endedConversations = new Map<string, Conversation>()
/** By Chrome's tab ID. */
export const ownedTabs = new Map<number, Tab>()
export const registryChanged = new Pulse()
export const profile: Profile = { version: 1, id: crypto.randomUUID(), run: Math.floor(Math.random() * RUN_NAMES) }
let lastTab = 0
let saved = ''

export const restored: Promise<void> = restore()

async function restore(): Promise<void> {
  // Isolated workers share one storage, and a context never outlives its worker.
  if (IS_ISOLATED) return
  const [local, stored] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])
  Object.assign(profile, profileSchema.safeParse(local.profile).data)
  const session = sessionSchema.safeParse(stored.session ?? (await takeHandedSession())).data
  if (!session) {
    profile.run++
    await chrome.storage.local.set({ profile })
    return save()
  }
  lastTab = session.lastTab
  for (const record of session.conversations) {
    conversations.set(record.info.id, new Conversation({ ...record, nextRef: record.nextRef + UNANSWERED_REFS }))
  }
  for (const record of session.tabs) void register(record).resume()
  if (!stored.session) save()
}

export function save(): void {
  const session: Session = {
    version: 1,
    lastTab,
    conversations: [...conversations.values()].map(({ record }) => record),
    tabs: [...ownedTabs.values()].map(({ record }) => record),
  }
  const json = JSON.stringify(session)
  if (json === saved) return
  saved = json
  if (!IS_ISOLATED) void chrome.storage.session.set({ session })
  registryChanged.beat()
}

export function conversationFor(info: ConversationInfo): Conversation {
  const known = conversations.get(info.id)
  if (known) return known
  const uses = (color: string): number => [...conversations.values()].filter((other) => other.color === color).length
  const color = GROUP_COLORS.reduce((rarest, next) => (uses(next) < uses(rarest) ? next : rarest))
  const conversation = new Conversation({ info, color, nextRef: firstRef(), closedTabs: [], grants: [] })
  conversations.set(info.id, conversation)
  return conversation
}

export function register(record: TabRecord): Tab {
  const conversation = conversations.get(record.conversationId)
  if (!conversation) throw new ToolError('CANCELLED', 'The conversation has ended.')
  const tab = new Tab(record, conversation, save)
  ownedTabs.set(record.chromeId, tab)
  return tab
}

export function newTabId(): string {
  const digits = (profile.run % RUN_NAMES).toString(26).padStart(3, '0')
  return `t${++lastTab}${[...digits].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('')}`
}

export function tabsOf(conversation: Conversation): Tab[] {
  return [...ownedTabs.values()].filter((tab) => tab.conversation === conversation)
}

export function tabNamed(conversation: Conversation, tabId: string): Tab {
  const id = tabId.trim()
  const tab = tabsOf(conversation).find((own) => own.id === id)
  if (tab) return tab
  if (conversation.record.closedTabs.includes(id)) {
    throw new ToolError('TAB_CLOSED', `Tab ${id} has been closed. Use open for a new one.`)
  }
  throw new ToolError('UNKNOWN_TAB', `You have no tab ${JSON.stringify(clip(id, 40))}. Use list_tabs, or open.`)
}
