import pLimit from 'p-limit'
import { ToolError } from '../../../protocol/errors.ts'
import type { Environment } from '../base/environment.ts'
import type { Purpose, TabRecord } from '../storage/records.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import { addToGroup, createBackgroundTab } from './groups.ts'
import type { Registry } from './registry.ts'
import { isUserDragging, placeOf, putBack, splitOf } from './tab-strip.ts'

const REMEMBERED_CLOSED_TABS = 200
const FRESH_POPUP_MS = 10_000
const DROP_POLL_MS = 50

function takenBack(tab: Tab): ToolError {
  return new ToolError('CANCELLED', `The user took tab ${tab.id} back. It is no longer yours.`)
}

function noTabOpened(): ToolError {
  return new ToolError('INTERNAL', 'The browser opened no tab. Try again.')
}

/** Tabs change hands here, one at a time. No step waits for a page, so no conversation can hold up another. */
export class Ownership {
  readonly #registry: Registry
  readonly #environment: Environment
  readonly #inTurn = pLimit(1)
  readonly #freshPopups = new Set<number>()

  constructor(registry: Registry, environment: Environment) {
    this.#registry = registry
    this.#environment = environment
    // The user may have moved or closed tabs while no worker ran.
    void this.#inTurn(async () => {
      await registry.restored
      await Promise.all(registry.tabs.map(({ chromeId }) => this.#reconcile(chromeId)))
      for (const conversation of registry.conversations)
        if (conversation.record.isEndedByUser) await this.#letGoOfAll(conversation)
    })
  }

  /** Resolves once everything that the user has done to tabs so far is in the registry. */
  settled(): Promise<void> {
    return this.#inTurn(() => {})
  }

  openTab(conversation: Conversation, purpose?: Purpose): Promise<Tab> {
    return this.#inTurn(async () => {
      const created = await createBackgroundTab(conversation, this.#environment)
      if (created?.id === undefined) throw noTabOpened()
      const tab = this.#own(conversation, created.id, { stays: false, ...purpose }, true)
      tab.setGrouped(await addToGroup(conversation, created))
      return tab
    })
  }

  /** Gives the conversation a tab that exists, and moves it into the group. */
  giveTab(conversation: Conversation, chromeId: number): Promise<Tab> {
    return this.#inTurn(async () => {
      const live = await chrome.tabs.get(chromeId)
      const earlier = this.#registry.tabAt(chromeId)
      const place = earlier ? earlier.record.place : await placeOf(live, this.#ownerOf(live) ? undefined : live.groupId)
      if (earlier && earlier.conversation !== conversation) await this.#lose(earlier, takenBack(earlier))
      const tab = this.#registry.tabAt(chromeId) ?? this.#own(conversation, chromeId, { place, splitId: splitOf(live) })
      tab.setGrouped(await addToGroup(conversation, live))
      return tab
    })
  }

  /** A popup in a window of its own stays there: moved out, it would not be drawn until the user selected it. */
  async givePopup({ conversation, chromeId: openerId }: Tab, chromeId: number): Promise<Tab> {
    const [popup, opener] = await Promise.all([chrome.tabs.get(chromeId), chrome.tabs.get(openerId)])
    if (popup.windowId === opener.windowId) return this.giveTab(conversation, chromeId)
    return this.#inTurn(() => this.#registry.tabAt(chromeId) ?? this.#own(conversation, chromeId))
  }

  takeBack(tab: Tab): Promise<void> {
    return this.#inTurn(() => this.#handBack(tab, takenBack(tab)))
  }

  forgetClosed(tab: Tab): void {
    const { conversation } = tab
    void this.#lose(tab, new ToolError('TAB_CLOSED', `Tab ${tab.id} was closed. Use open for a new one.`))
    conversation.update({ closedTabs: [...conversation.record.closedTabs, tab.id].slice(-REMEMBERED_CLOSED_TABS) })
  }

  /** Chrome puts a popup in its opener's group, which is not the user handing its site over. */
  notePopup(chromeId: number): void {
    this.#freshPopups.add(chromeId)
    setTimeout(() => this.#freshPopups.delete(chromeId), FRESH_POPUP_MS)
  }

  /** A tab has moved into or out of a group. Where it is now decides, since moving a whole group passes through none. */
  followGroupChange(chromeId: number): void {
    this.#inTurn(() => this.#reconcile(chromeId)).catch(() => {})
  }

  /** Once a split view is over, each of its tabs goes back to its own side of the group's edge. */
  followSplitChange(chromeId: number): void {
    const separate = async (): Promise<void> => {
      const [live, tab] = [await chrome.tabs.get(chromeId), this.#registry.tabAt(chromeId)]
      if (splitOf(live) !== undefined) return this.#reconcile(chromeId)
      tab?.setSplit(undefined)
      if (tab && !tab.record.grouped) tab.setGrouped(await addToGroup(tab.conversation, live))
      else if (!tab && this.#ownerOf(live)) await chrome.tabs.ungroup(chromeId)
    }
    this.#inTurn(separate).catch(() => {})
  }

  /** Discarding gives a tab a new Chrome ID. Ours stays. */
  followReplacement(tab: Tab, chromeId: number): void {
    void this.#disown(tab, new ToolError('CANCELLED', 'The browser discarded the tab. The next call brings it back.'))
    this.#registry.addTab({ ...tab.record, chromeId })
  }

  /** Puts a blank tab in the place of a discarded one, under the same ID. */
  renew(tab: Tab, { windowId, index }: chrome.tabs.Tab): Promise<Tab> {
    return this.#inTurn(async () => {
      if (this.#registry.tabAt(tab.chromeId) !== tab) throw takenBack(tab)
      const created = await chrome.tabs.create({ url: 'about:blank', windowId, index, active: false })
      if (created.id === undefined) throw noTabOpened()
      void this.#disown(tab, new ToolError('CANCELLED', 'The browser discarded the tab.'))
      const fresh = this.#registry.addTab({ ...tab.record, chromeId: created.id, grouped: false }, true)
      fresh.setGrouped(await addToGroup(tab.conversation, created))
      await chrome.tabs.remove(tab.chromeId)
      return fresh
    })
  }

  endConversation(id: string): Promise<void> {
    return this.#inTurn(async () => {
      const conversation = this.#registry.conversation(id)
      if (!conversation) return
      this.#registry.end(conversation)
      await this.#letGoOfAll(conversation)
    })
  }

  /** As at a conversation's end, for one that stays to refuse its agent. */
  takeBackAll(conversation: Conversation): Promise<void> {
    return this.#inTurn(() => this.#letGoOfAll(conversation))
  }

  async #letGoOfAll(conversation: Conversation): Promise<void> {
    const leaving = this.#registry.tabsOf(conversation).map(async (tab) => {
      await this.#handBack(tab, new ToolError('CANCELLED', 'The conversation has ended.'))
      // Closing waits for the page, which may hang.
      if (!tab.record.stays) chrome.tabs.remove(tab.chromeId).catch(() => {})
    })
    conversation.update({ groupId: undefined })
    await Promise.allSettled(leaving)
  }

  /** A tab that we did not open stays when the conversation ends. */
  #own({ info }: Conversation, chromeId: number, details: Partial<TabRecord> = {}, isNew: boolean = false): Tab {
    const identity = { id: this.#registry.newTabId(), chromeId, conversationId: info.id, channel: crypto.randomUUID() }
    return this.#registry.addTab({ ...identity, kind: 'web', held: {}, stays: true, grouped: false, ...details }, isNew)
  }

  #disown(tab: Tab, reason: ToolError): Promise<void> {
    this.#registry.removeTab(tab)
    return tab.letGo(reason)
  }

  /** The approval that came with the tab goes with it. */
  #lose(tab: Tab, reason: ToolError): Promise<void> {
    const gone = this.#disown(tab, reason)
    const left = this.#registry.tabsOf(tab.conversation)
    tab.conversation.access.keepShared(left.flatMap(({ record }) => record.sharedAt ?? []))
    return gone
  }

  async #handBack(tab: Tab, reason: ToolError): Promise<void> {
    await this.#lose(tab, reason)
    if (tab.record.grouped) await putBack(tab.chromeId, tab.record.place)
  }

  #ownerOf({ groupId }: chrome.tabs.Tab): Conversation | undefined {
    return this.#registry.conversations.find(({ record }) => record.groupId === groupId)
  }

  /** Makes the registry agree with the group that the tab is in now. */
  async #reconcile(chromeId: number): Promise<void> {
    const live = await chrome.tabs.get(chromeId).catch(() => undefined)
    const tab = this.#registry.tabAt(chromeId)
    // Chrome takes a closing tab out of its group first.
    if (!live) return tab && this.forgetClosed(tab)
    const [owner, splitId] = [this.#ownerOf(live), splitOf(live)]
    // A split view pulls one tab into the other's group, or out of its own. That hands over neither of them.
    const wasPulled = splitId !== undefined && (splitId !== tab?.record.splitId || !tab.record.grouped)
    tab?.setSplit(splitId)
    if (tab && (owner === tab.conversation || wasPulled)) tab.setGrouped(owner === tab.conversation)
    else if (tab && (tab.record.grouped || owner)) await this.#lose(tab, takenBack(tab))
    if (owner && splitId === undefined && !this.#registry.tabAt(chromeId)) await this.#takeIfDropped(owner, chromeId)
  }

  /** A tab that is dragged along the strip joins every group that it passes. */
  async #takeIfDropped(owner: Conversation, chromeId: number): Promise<void> {
    const { groupId } = owner.record
    if (groupId === undefined) return
    if (await isUserDragging(groupId)) return void setTimeout(() => this.followGroupChange(chromeId), DROP_POLL_MS)
    const dropped = await chrome.tabs.get(chromeId)
    if (dropped.groupId !== groupId) return
    const tab = this.#own(owner, chromeId, { grouped: true })
    if (!this.#freshPopups.has(chromeId)) tab.approveShared(dropped.url)
    void tab.resume()
  }
}
