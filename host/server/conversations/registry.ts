import { randomUUID } from 'node:crypto'
import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import type { Join } from '../../../protocol/client-link.ts'
import { Emitter } from '../../../protocol/emitter.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Journal } from '../../journal/journal.ts'
import { type ConversationDeps, HostConversation } from './conversation.ts'
import { Credentials } from './credentials.ts'
import type { RunLink } from './extension-link.ts'
import { SecretsCopy } from './secrets.ts'

/** The conversations of one host: who may join which, and when each ends. */
export class Conversations {
  /** Called each time the last conversation has ended. */
  onEmpty: () => void = () => {}
  readonly credentials: Credentials = new Credentials()
  /** Emits a conversation that the user has just let start again. */
  readonly restarted = new Emitter<HostConversation>()
  readonly #linkFor: (info: ConversationInfo) => RunLink
  readonly #deps: ConversationDeps
  readonly #live = new Set<HostConversation>()
  readonly #secrets = new Map<string, SecretsCopy>()
  readonly #unclaimed = new Set<HostConversation>()
  readonly #clientCounts = new WeakMap<HostConversation, number>()

  constructor(linkFor: (info: ConversationInfo) => RunLink, deps: ConversationDeps) {
    this.#linkFor = linkFor
    this.#deps = deps
  }

  /** Takes over what the extension kept from an earlier host. */
  restore(infos: ConversationInfo[], endedByUser: string[] = []): void {
    for (const info of infos) {
      const conversation = this.#add(info)
      if (endedByUser.includes(info.id)) conversation.noteEndedByUser()
      if (!info.fromPanel) this.#unclaimed.add(conversation)
    }
    setTimeout(() => {
      for (const conversation of this.#unclaimed) {
        this.#unclaimed.delete(conversation)
        this.#endIfDeserted(conversation)
      }
    }, LIMITS.reclaimMs).unref()
  }

  get journal(): Journal {
    return this.#deps.journal
  }

  /** The host first hears of a panel's conversation when the user chats in it. */
  adopt(info: ConversationInfo): HostConversation {
    return this.withId(info.id) ?? this.#add(info)
  }

  /** A panel's conversation can have secrets before the host has met it. */
  secretsOf(id: string): SecretsCopy {
    const secrets = this.#secrets.get(id) ?? new SecretsCopy()
    this.#secrets.set(id, secrets)
    return secrets
  }

  named(name: string): HostConversation | undefined {
    return [...this.#live].find((one) => one.info.name === name && !one.isEndedByUser)
  }

  withId(id: string): HostConversation | undefined {
    return [...this.#live].find(({ info }) => info.id === id)
  }

  get isEmpty(): boolean {
    return this.#live.size === 0
  }

  get isBusy(): boolean {
    return [...this.#live].some(({ isBusy }) => isBusy)
  }

  isLive(conversation: HostConversation): boolean {
    return this.#live.has(conversation)
  }

  join(join: Join): HostConversation {
    const { name, label, project, projectIsChosen, remote } = join
    const existing = this.#reclaimed(join) ?? (name === undefined ? undefined : this.named(name))
    // A client must not come by the files of another machine.
    if (existing && remote?.machine !== existing.info.remote?.machine)
      throw new ToolError('INVALID_ARGUMENT', `The conversation "${name}" began on another machine. Use another name.`)
    // It serves its own project, of which another one's previews must read nothing.
    if (existing && remote?.project !== existing.info.remote?.project)
      throw new ToolError(
        'INVALID_ARGUMENT',
        `The conversation "${name}" began in ${existing.info.remote?.project ?? 'no project'}. Work there, or use another name.`,
      )
    if (existing && name !== undefined && projectIsChosen && project !== existing.info.project) {
      const its = existing.info.project ? `the project ${existing.info.project}` : 'no project'
      throw new ToolError(
        'INVALID_ARGUMENT',
        `The conversation "${name}" started with ${its}. Leave out --project, or use another name.`,
      )
    }
    const conversation =
      existing ?? this.#add({ id: randomUUID(), name, label: this.#distinct(label), project, remote })
    // Other clients of a named one may be on their way back.
    if (name === undefined) this.#unclaimed.delete(conversation)
    conversation.allowedSites = [...new Set([...conversation.allowedSites, ...(join.allow ?? [])])]
    this.#countClient(conversation, 1)
    if (join.isListed) conversation.introduce()
    return conversation
  }

  /** A client has gone. A named conversation stays for the next one. */
  leave(conversation: HostConversation): void {
    this.#countClient(conversation, -1)
    this.#endIfDeserted(conversation)
  }

  noteEndedByUser(id: string): void {
    const conversation = this.withId(id)
    if (!conversation) return
    conversation.noteEndedByUser()
    this.#endIfDeserted(conversation)
  }

  async end(conversation: HostConversation): Promise<void> {
    if (!this.#live.delete(conversation)) return
    await conversation.end().finally(() => {
      this.#forgetSecrets(conversation.info.id)
      if (this.isEmpty) this.onEmpty()
    })
  }

  /** At the user's word, also for a conversation that the host has not met. */
  async endById(id: string): Promise<void> {
    const conversation = this.withId(id)
    if (!conversation) return this.#forgetSecrets(id)
    await this.end(conversation)
    this.restarted.emit(conversation)
  }

  /** The conversation that this client had before the host restarted, if it can go back to it by its ID. */
  #reclaimed({ name, reclaim = '' }: Join): HostConversation | undefined {
    const former = this.withId(reclaim)
    if (!former || former.info.name !== name) return undefined
    return name !== undefined || this.#unclaimed.has(former) ? former : undefined
  }

  #countClient(conversation: HostConversation, change: number): void {
    this.#clientCounts.set(conversation, (this.#clientCounts.get(conversation) ?? 0) + change)
  }

  #endIfDeserted(conversation: HostConversation): void {
    const outlivesClients = conversation.info.name !== undefined && !conversation.isEndedByUser
    if (outlivesClients || this.#clientCounts.get(conversation) || this.#unclaimed.has(conversation)) return
    // With the link down there is nobody to tell; the next host ends whatever is not reclaimed.
    this.end(conversation).catch(() => {})
  }

  /** Several agents of one kind may work in one folder. */
  #distinct(label: string): string {
    const taken = [...this.#live].map(({ info }) => info.label)
    let distinct = label
    for (let number = 2; taken.includes(distinct); number++) distinct = `${label} ${number}`
    return distinct
  }

  #forgetSecrets(id: string): void {
    // A chat that was reopened meanwhile has the same ID.
    if (!this.withId(id)) this.#secrets.delete(id)
  }

  #add(info: ConversationInfo): HostConversation {
    const conversation = new HostConversation(info, this.#linkFor(info), this.secretsOf(info.id), this.#deps)
    this.#live.add(conversation)
    return conversation
  }
}
