import type { ConversationInfo, IsolatedContext } from '../../../protocol/browser-link.ts'
import { Emitter } from '../../../protocol/emitter.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { GROUP_COLORS } from '../../../protocol/panel-link.ts'
import type { StepEvent } from '../../../protocol/timeline.ts'
import { UNANSWERED_REFS } from '../page/refs.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import type { RecordStore } from '../storage/record-store.ts'
import {
  bareRecordOf,
  type ConversationRecord,
  holdsOf,
  type ProfileRecord,
  type SecretsRecord,
  type SessionRecord,
  type TabRecord,
} from '../storage/records.ts'
import { Conversation } from '../tabs/conversation.ts'
import { Tab } from '../tabs/tab.ts'
import type { TabDeps } from '../tabs/tab-deps.ts'

type RegistryDeps = { store: RecordStore; policy: PolicyStore; tabDeps: TabDeps }

/** A tab ID ends in three letters that stand for this run of the browser. */
const RUN_NAMES = 26 ** 3

/**
 * Who owns what. Chrome's tab groups only show this, and let the user change it. Every change stores itself, so that
 * the next worker can go on from it.
 */
export class Registry {
  /** Emits after any change that the user may be shown. */
  readonly changed = new Emitter()
  readonly told = new Emitter<{ conversationId: string; event: StepEvent }>()
  readonly secretsChanged = new Emitter<Conversation>()
  /** Resolves once what an earlier worker stored is back. */
  readonly restored: Promise<void>
  readonly #deps: RegistryDeps
  readonly #conversations = new Map<string, Conversation>()
  readonly #ended = new Map<string, Conversation>()
  /** By Chrome's tab ID. */
  readonly #tabs = new Map<number, Tab>()
  #profile: ProfileRecord = { version: 1, id: crypto.randomUUID(), run: Math.floor(Math.random() * RUN_NAMES) }
  #inherited: Pick<IsolatedContext, 'firstRef' | 'secrets'> = { firstRef: 1 }
  #lastTab = 0
  #savedJson = { session: '', holds: '' }

  constructor(deps: RegistryDeps) {
    this.#deps = deps
    this.restored = this.#restore()
  }

  get profileId(): string {
    return this.#profile.id
  }

  get conversations(): Conversation[] {
    return [...this.#conversations.values()]
  }

  /** The last few that have ended, which the panel still shows. */
  get ended(): Conversation[] {
    return [...this.#ended.values()]
  }

  get tabs(): Tab[] {
    return [...this.#tabs.values()]
  }

  conversation(id: string): Conversation | undefined {
    return this.#conversations.get(id)
  }

  /** An isolated conversation goes on in this context from where its last one was retired. */
  inherit(context: Pick<IsolatedContext, 'firstRef' | 'secrets'>): void {
    this.#inherited = context
  }

  /** The conversation with this ID, made if it is new. One that is reopened keeps its refs and secrets. */
  conversationFor(info: ConversationInfo): Conversation {
    const known = this.#conversations.get(info.id)
    if (known) return known
    const uses = (color: string): number => this.conversations.filter(({ record }) => record.color === color).length
    const color = GROUP_COLORS.reduce((rarest, next) => (uses(next) < uses(rarest) ? next : rarest))
    const { firstRef, secrets = [] } = this.#inherited
    const earlier = this.#ended.get(info.id)
    this.#ended.delete(info.id)
    const conversation = this.#add({
      info,
      color,
      nextRef: earlier?.refs.nextRef ?? firstRef,
      closedTabs: [],
      grants: [],
    })
    conversation.vault.add(earlier?.vault.kept ?? secrets.map((secret) => ({ ...secret, isEntered: true, sites: [] })))
    this.#commit()
    return conversation
  }

  /** The caller lets go of its tabs in the same turn. */
  end(conversation: Conversation): void {
    const { id } = conversation.info
    conversation.markEnded()
    this.#conversations.delete(id)
    // An agent that came and went without a call has left nothing to show.
    if (conversation.record.hasCalled || conversation.info.fromPanel) this.#keepEnded(conversation)
    if (conversation.vault.kept.length > 0) this.#saveSecrets()
    this.#commit()
  }

  /** Lists a conversation that only the journal still knows. */
  recall(info: ConversationInfo): void {
    if (this.#conversations.has(info.id) || this.#ended.has(info.id)) return
    this.#addEnded({ info, color: GROUP_COLORS[0], nextRef: 1, closedTabs: [], grants: [] })
    this.#commit()
  }

  forgetEnded(id: string): void {
    this.#ended.delete(id)
    this.#commit()
  }

  addSecrets({ conversations }: SecretsRecord): void {
    for (const [id, secrets] of Object.entries(conversations)) this.#conversations.get(id)?.vault.add(secrets)
  }

  tabAt(chromeId: number | undefined): Tab | undefined {
    return chromeId === undefined ? undefined : this.#tabs.get(chromeId)
  }

  tabsOf(conversation: Conversation): Tab[] {
    return this.tabs.filter((tab) => tab.conversation === conversation)
  }

  tabNamed(conversation: Conversation, tabId: string): Tab {
    const id = tabId.trim()
    const tab = this.tabsOf(conversation).find((own) => own.id === id)
    if (tab) return tab
    if (conversation.record.closedTabs.includes(id)) {
      throw new ToolError('TAB_CLOSED', `Tab ${id} has been closed. Use open for a new one.`)
    }
    const name = JSON.stringify(conversation.redactor.clip(id, 40))
    throw new ToolError('UNKNOWN_TAB', `You have no tab ${name}. Use list_tabs, or open.`)
  }

  newTabId(): string {
    const digits = (this.#profile.run % RUN_NAMES).toString(26).padStart(3, '0')
    const letters = [...digits].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))
    return `t${++this.#lastTab}${letters.join('')}`
  }

  /** `isNew`: we have just opened it, blank. */
  addTab(record: TabRecord, isNew: boolean = false): Tab {
    const tab = this.#addTab(record, isNew)
    this.#commit()
    return tab
  }

  removeTab(tab: Tab): void {
    if (this.#tabs.get(tab.chromeId) === tab) this.#tabs.delete(tab.chromeId)
    this.#commit()
  }

  #add(record: ConversationRecord): Conversation {
    const conversation = new Conversation(record, this.#deps.policy, this.#commit)
    this.#conversations.set(record.info.id, conversation)
    conversation.told.listen((event) => this.told.emit({ conversationId: record.info.id, event }))
    conversation.vault.changed.listen(() => {
      this.#saveSecrets()
      this.secretsChanged.emit(conversation)
    })
    return conversation
  }

  #addEnded(record: ConversationRecord): void {
    const conversation = new Conversation(record, this.#deps.policy, this.#commit)
    conversation.markEnded()
    this.#keepEnded(conversation)
  }

  #keepEnded(conversation: Conversation): void {
    this.#ended.set(conversation.info.id, conversation)
    for (const oldest of [...this.#ended.keys()].slice(0, -LIMITS.shownEnded)) this.#ended.delete(oldest)
  }

  #addTab(record: TabRecord, isNew: boolean): Tab {
    const conversation = this.#conversations.get(record.conversationId)
    if (!conversation) throw new ToolError('CANCELLED', 'The conversation has ended.')
    const areOthersAtWork = (): boolean =>
      !conversation.operation && this.conversations.some(({ operation }) => operation)
    const tab = new Tab(record, conversation, { ...this.#deps.tabDeps, commit: this.#commit, areOthersAtWork, isNew })
    this.#tabs.set(record.chromeId, tab)
    return tab
  }

  async #restore(): Promise<void> {
    const { profile = this.#profile, holds, session, secrets } = await this.#deps.store.load()
    this.#profile = session ? profile : { ...profile, run: profile.run + 1 }
    if (!session) await this.#deps.store.save({ profile: this.#profile })
    this.#lastTab = session?.lastTab ?? 0
    for (const record of (session ?? holds)?.conversations ?? [])
      this.#add({ ...record, nextRef: record.nextRef + UNANSWERED_REFS })
    for (const record of session?.ended ?? []) this.#addEnded(record)
    if (secrets) this.addSecrets(secrets)
    for (const record of session?.tabs ?? []) void this.#addTab(record, false).resume()
    this.#commit()
  }

  readonly #commit = (): void => {
    const session: SessionRecord = {
      version: 1,
      lastTab: this.#lastTab,
      conversations: this.conversations.map(({ record }) => record),
      tabs: this.tabs.filter(({ conversation }) => !conversation.hasEnded).map(({ record }) => record),
      ended: this.ended.map(({ record }) => bareRecordOf(record)),
    }
    const holds = holdsOf(session.conversations)
    const json = { session: JSON.stringify(session), holds: JSON.stringify(holds) }
    if (json.holds !== this.#savedJson.holds) void this.#deps.store.save({ holds })
    if (json.session !== this.#savedJson.session) void this.#deps.store.save({ session })
    this.#savedJson = json
    this.changed.emit()
  }

  #saveSecrets(): void {
    const holding = this.conversations.filter(({ redactor }) => !redactor.isEmpty)
    const conversations = Object.fromEntries(holding.map(({ info, vault }) => [info.id, vault.kept]))
    void this.#deps.store.save({ secrets: { version: 1, conversations } })
  }
}
