import { ToolError } from '../../../protocol/errors.ts'
import { grantShared } from '../sites/access.ts'
import type { Conversation } from './conversation.ts'
import { addToGroup, createBackgroundTab } from './groups.ts'
import type { Purpose } from './records.ts'
import { conversations, endedConversations, newTabId, ownedTabs, register, restored, save, tabsOf } from './registry.ts'
import type { Tab } from './tab.ts'

const REMEMBERED_CLOSED_TABS = 200
const SHOWN_ENDED = 3
const FRESH_POPUP_MS = 10_000
const freshPopups = new Set<number>()

// Tabs change hands one at a time. No step here waits for a page, so no conversation can hold up another.
let lastChange: Promise<unknown> = restored.then(() => Promise.all([...ownedTabs.keys()].map(reconcile)))

function inTurn<Value>(change: () => Promise<Value>): Promise<Value> {
  const done = lastChange.then(change).finally(save)
  lastChange = done.catch(() => {})
  return done
}

/** Resolves once everything that the user has done to tabs so far is in the registry. */
export function ownershipSettled(): Promise<unknown> {
  return lastChange
}

function own(
  conversation: Conversation,
  chromeId: number,
  facts: { stays: boolean; grouped: boolean } & Partial<Purpose>,
): Tab {
  const conversationId = conversation.info.id
  const channel = crypto.randomUUID()
  return register({ id: newTabId(), chromeId, conversationId, kind: 'web', channel, held: {}, ...facts })
}

function disown(tab: Tab, reason: ToolError): Promise<void> {
  ownedTabs.delete(tab.chromeId)
  return tab.letGo(reason)
}

export function openTab(conversation: Conversation, purpose?: Purpose): Promise<Tab> {
  return inTurn(async () => {
    const created = await createBackgroundTab(conversation)
    if (created?.id === undefined) throw new ToolError('INTERNAL', 'The browser opened no tab. Try again.')
    const tab = own(conversation, created.id, { stays: false, grouped: false, ...purpose })
    tab.isNew = true
    tab.record.grouped = await addToGroup(conversation, created)
    return tab
  })
}

/** Gives the conversation a tab that exists, and moves it into the group. */
export function giveTab(conversation: Conversation, chromeId: number): Promise<Tab> {
  return inTurn(async () => {
    const live = await chrome.tabs.get(chromeId)
    const earlier = ownedTabs.get(chromeId)
    if (earlier && earlier.conversation !== conversation) await disown(earlier, takenBack(earlier))
    const tab = ownedTabs.get(chromeId) ?? own(conversation, chromeId, { stays: true, grouped: false })
    tab.record.grouped = await addToGroup(conversation, live)
    return tab
  })
}

/** A popup in a window of its own stays there: moved out, it would not be drawn until the user selected it. */
export async function givePopup(opener: Tab, chromeId: number): Promise<Tab> {
  const [popup, source] = await Promise.all([chrome.tabs.get(chromeId), chrome.tabs.get(opener.chromeId)])
  if (popup.windowId === source.windowId) return giveTab(opener.conversation, chromeId)
  return inTurn(
    async () => ownedTabs.get(chromeId) ?? own(opener.conversation, chromeId, { stays: true, grouped: false }),
  )
}

function takenBack(tab: Tab): ToolError {
  return new ToolError('CANCELLED', `The user took tab ${tab.id} back. It is no longer yours.`)
}

export function takeBack(tab: Tab): Promise<void> {
  return inTurn(async () => {
    await disown(tab, takenBack(tab))
    if (tab.record.grouped) await chrome.tabs.ungroup(tab.chromeId)
  })
}

export function forgetClosed(tab: Tab): void {
  const { record } = tab.conversation
  record.closedTabs = [...record.closedTabs, tab.id].slice(-REMEMBERED_CLOSED_TABS)
  void disown(tab, new ToolError('TAB_CLOSED', `Tab ${tab.id} was closed. Use open for a new one.`))
  save()
}

async function reconcile(chromeId: number): Promise<void> {
  const live = await chrome.tabs.get(chromeId).catch(() => undefined)
  const tab = ownedTabs.get(chromeId)
  // Chrome takes a closing tab out of its group first.
  if (!live) return tab && forgetClosed(tab)
  const owner = [...conversations.values()].find(({ record }) => record.groupId === live.groupId)
  if (tab && owner === tab.conversation) tab.record.grouped = true
  else if (tab && (tab.record.grouped || owner)) await disown(tab, takenBack(tab))
  if (!owner || ownedTabs.has(chromeId)) return
  if (!freshPopups.has(chromeId)) grantShared(owner, live.url)
  void own(owner, chromeId, { stays: true, grouped: true }).resume()
}

/** Chrome puts a popup in its opener's group, which is not the user handing its site over. */
export function notePopup(chromeId: number): void {
  freshPopups.add(chromeId)
  setTimeout(() => freshPopups.delete(chromeId), FRESH_POPUP_MS)
}

/** A tab has moved into or out of a group. Where it is now decides, since moving a whole group passes through none. */
export function followGroupChange(chromeId: number): void {
  void inTurn(() => reconcile(chromeId))
}

/** Discarding gives a tab a new Chrome ID. Ours stays. */
export function followReplacement(tab: Tab, chromeId: number): void {
  void disown(tab, new ToolError('CANCELLED', 'The browser discarded the tab. The next call brings it back.'))
  register({ ...tab.record, chromeId })
  save()
}

/** Puts a blank tab in the place of a discarded one, under the same ID. */
export function renew(tab: Tab, { windowId, index }: chrome.tabs.Tab): Promise<Tab> {
  return inTurn(async () => {
    if (ownedTabs.get(tab.chromeId) !== tab) throw takenBack(tab)
    const created = await chrome.tabs.create({ url: 'about:blank', windowId, index, active: false })
    if (created.id === undefined) throw new ToolError('INTERNAL', 'The browser opened no tab. Try again.')
    void disown(tab, new ToolError('CANCELLED', 'The browser discarded the tab.'))
    const fresh = register({ ...tab.record, chromeId: created.id, grouped: false })
    fresh.isNew = true
    fresh.record.grouped = await addToGroup(tab.conversation, created)
    await chrome.tabs.remove(tab.chromeId)
    return fresh
  })
}

export function endConversation(id: string): Promise<void> {
  return inTurn(async () => {
    const conversation = conversations.get(id)
    if (!conversation) return
    conversations.delete(id)
    conversation.hasEnded = true
    conversation.questions.clear()
    endedConversations.set(id, conversation)
    for (const oldest of endedConversations.keys())
      if (endedConversations.size > SHOWN_ENDED) endedConversations.delete(oldest)
    const leaving = tabsOf(conversation).map(async (tab) => {
      await disown(tab, new ToolError('CANCELLED', 'The conversation has ended.'))
      if (tab.record.grouped) await chrome.tabs.ungroup(tab.chromeId)
      // Closing waits for the page, which may hang.
      if (!tab.record.stays) chrome.tabs.remove(tab.chromeId).catch(() => {})
    })
    await Promise.allSettled(leaving)
  })
}
