import { signal } from '@preact/signals'
import type { AgentChoice } from '../../../protocol/chat.ts'
import type { Commands } from './commands.ts'
import type { WorkerLink } from './worker-link.ts'

const REMEMBERED = 'agent.v1'
/** While there is no agent the user may be adding one to the file, and the worker is not told of that. */
const REREAD_MS = 1_000

/** The agents that can answer in the panel, kept current, and the one that does. */
export class Agents {
  readonly #worker: WorkerLink
  readonly #refuse: Commands['refuse']
  /** Undefined until the host has answered. */
  readonly #known = signal<AgentChoice[]>()
  readonly #pickedId = signal<string>()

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

  /** An agent that was only detected is never started unless the user has picked it. */
  get chosen(): AgentChoice | undefined {
    const named = (wanted: string | null | undefined): AgentChoice | undefined =>
      this.all.find(({ id }) => id === wanted)
    const remembered = this.#configured.length === 1 ? undefined : named(localStorage.getItem(REMEMBERED))
    return named(this.#pickedId.value) ?? remembered ?? this.#configured[0]
  }

  get isLacking(): boolean {
    return this.#known.value !== undefined && !this.chosen
  }

  pick(id: string): void {
    localStorage.setItem(REMEMBERED, id)
    this.#pickedId.value = id
  }

  async reread(): Promise<void> {
    const known = await this.#worker.peer.value.request('agents', null).catch(() => this.#known.value)
    if (JSON.stringify(known) !== JSON.stringify(this.#known.value)) this.#known.value = known
  }

  /** The ID of the agent that answers. If there is none, the user is told. */
  async require(): Promise<string | undefined> {
    if (!this.chosen) await this.reread()
    if (this.chosen) return this.chosen.id
    if (!this.#known.value) return this.#refuse('The local host is not connected, so nothing was sent.')
    if (this.all.length > 0) return this.#refuse('Choose an agent under the message first.')
    return this.#refuse('There is no agent to answer yet. Add one first: your message is kept.')
  }

  get #configured(): AgentChoice[] {
    return this.all.filter(({ isDetected }) => !isDetected)
  }
}
