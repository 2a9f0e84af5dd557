import { randomUUID } from 'node:crypto'
import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import type { Join } from '../../../protocol/client-link.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { type ConversationDeps, HostConversation } from './conversation.ts'
import { Credentials } from './credentials.ts'
import type { RunLink } from './extension-link.ts'
import { SecretsCopy } from './secrets.ts'

/** The conversations of one host: who may join which, and when each ends. */
export class Conversations {
  /** Called each time the last conversation has ended. */
  onEmpty: () => void = () => {}
  readonly credentials: Credentials = new Credentials()
  readonly #linkFor: (info: ConversationInfo) => RunLink
  readonly #deps: ConversationDeps
  readonly #live = new Set<HostConversation>()
  readonly #secrets = new Map<string, SecretsCopy>()
  readonly #unclaimed = new Map<string, HostConversation>()

  constructor(linkFor: (info: ConversationInfo) => RunLink, deps: ConversationDeps) {
    this.#linkFor = linkFor
    this.#deps = deps
  }

  /** Takes over what the extension kept from an earlier host. */
  restore(infos: ConversationInfo[]): void {
    for (const info of infos) {
      const conversation = this.#add(info)
      if (info.name === undefined && !info.fromPanel) this.#unclaimed.set(info.id, conversation)
    }
    setTimeout(() => {
      for (const conversation of this.#unclaimed.values()) this.leave(conversation)
      this.#unclaimed.clear()
    }, LIMITS.reclaimMs).unref()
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
    return [...this.#live].find(({ info }) => info.name === name)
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

  join({ name, reclaim = '', label, project, projectIsChosen }: Join): HostConversation {
    const existing = name === undefined ? this.#unclaimed.get(reclaim) : this.named(name)
    if (!existing) return this.#add({ id: randomUUID(), name, label, project })
    if (name !== undefined && projectIsChosen && project !== existing.info.project) {
      const its = existing.info.project ? `the project ${existing.info.project}` : 'no project'
      throw new ToolError(
        'INVALID_ARGUMENT',
        `The conversation "${name}" started with ${its}. Leave out --project, or use another name.`,
      )
    }
    this.#unclaimed.delete(existing.info.id)
    return existing
  }

  /** A client has gone. A named conversation stays for the next one. */
  leave(conversation: HostConversation): void {
    // With the link down there is nobody to tell; the next host ends whatever is not reclaimed.
    if (conversation.info.name === undefined) this.end(conversation).catch(() => {})
  }

  async end(conversation: HostConversation): Promise<void> {
    if (!this.#live.delete(conversation)) return
    await conversation.end().finally(() => {
      this.#forgetSecrets(conversation.info.id)
      if (this.isEmpty) this.onEmpty()
    })
  }

  /** The user's End, also of a conversation that the host has not met. */
  async endById(id: string): Promise<void> {
    const conversation = this.withId(id)
    if (conversation) await this.end(conversation)
    else this.#forgetSecrets(id)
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
