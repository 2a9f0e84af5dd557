import { type Signal, signal } from '@preact/signals'
import type { AgentChoice } from '../../../protocol/agent-setup.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import type { Commands } from './commands.ts'
import type { WorkerLink } from './worker-link.ts'

const REMEMBERED = 'agent.v1'
/** While there is no agent the user may be adding one to the file, and the worker is not told of that. */
const REREAD_MS = 1_000

type Chat = Pick<ConversationView, 'id' | 'agentId'>

/** The agents that can answer in the panel, kept current, and which one does. */
export class Agents {
  /** The agent that has just passed its test, until the user has heard of that. */
  readonly justTested: Signal<string | undefined> = signal()
  readonly #worker: WorkerLink
  readonly #refuse: Commands['refuse']
  /** Undefined until the host has answered. */
  readonly #known = signal<AgentChoice[]>()
  readonly #lastPicked = signal<string>()
  /** By the ID of a chat that has an agent already. */
  readonly #replacements = signal<Record<string, string>>({})

  constructor(worker: WorkerLink, { refuse }: Commands) {
    this.#worker = worker
    this.#refuse = refuse
    worker.hasHost.subscribe((hasHost) => hasHost && this.reread())
    worker.settingsChanged.listen(() => this.reread())
    addEventListener('focusin', () => this.reread())
    setInterval(() => worker.hasHost.value && this.#configured.length === 0 && this.reread(), REREAD_MS)
  }

  get all(): AgentChoice[] {
    return this.#known.value ?? []
  }

  get isLacking(): boolean {
    return this.#known.value !== undefined && !this.chosenFor(undefined)
  }

  /** A chat keeps its agent until the user picks another for it. One that was only detected must have been picked. */
  chosenFor(chat: Chat | undefined): AgentChoice | undefined {
    const named = (wanted: string | null | undefined): AgentChoice | undefined =>
      this.all.find(({ id }) => id === wanted) ?? this.all.find(({ label }) => label === wanted)
    if (chat?.agentId !== undefined) return named(this.#replacements.value[chat.id] ?? chat.agentId)
    const remembered = this.#configured.length === 1 ? undefined : named(localStorage.getItem(REMEMBERED))
    return named(this.#lastPicked.value) ?? remembered ?? this.#configured[0]
  }

  /** New chats get it too. */
  pick(id: string, chat?: Chat): void {
    localStorage.setItem(REMEMBERED, id)
    this.#lastPicked.value = id
    if (chat?.agentId !== undefined) this.#replacements.value = { ...this.#replacements.value, [chat.id]: id }
  }

  async reread(): Promise<void> {
    const known = await this.#worker.peer.value.request('agents', null).catch(() => this.#known.value)
    if (JSON.stringify(known) !== JSON.stringify(this.#known.value)) this.#known.value = known
  }

  /** The ID of the agent that answers. If there is none, the user is told. */
  async requireFor(chat: Chat | undefined): Promise<string | undefined> {
    if (!this.chosenFor(chat)) await this.reread()
    const chosen = this.chosenFor(chat)
    this.justTested.value = undefined
    if (chosen) return chosen.id
    if (!this.#known.value) return this.#refuse('The local host is not connected, so nothing was sent.')
    if (this.all.length === 0)
      return this.#refuse('There is no agent to answer yet. Add one first: your message is kept.')
    if (chat?.agentId === undefined) return this.#refuse('Choose an agent under the message first.')
    return this.#refuse("This chat's agent is gone. Choose another under the message: it will be told the chat so far.")
  }

  get #configured(): AgentChoice[] {
    return this.all.filter(({ isDetected }) => !isDetected)
  }
}
