import { Emitter } from '../../../protocol/emitter.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import type { Approvals } from '../approvals/approvals.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'

export type ShownState = ConversationView['state']

/** An outside agent's calls come in bursts, and a sign that went out between them would flicker. */
const LINGER_MS = 1_500

/** What the user is told that each conversation is doing. The panel, the badge and the tab groups all show this. */
export class ShownStates {
  /** Emits whenever a state, or anything else about a conversation, may have changed. */
  readonly changed = new Emitter()
  readonly #approvals: Pick<Approvals, 'openIn'>
  /** Those that are shown as working. One whose call has ended has a timer. */
  readonly #working = new WeakMap<Conversation, number | undefined>()

  constructor(registry: Pick<Registry, 'changed' | 'conversations'>, approvals: Pick<Approvals, 'changed' | 'openIn'>) {
    this.#approvals = approvals
    approvals.changed.listen(() => this.changed.emit())
    registry.changed.listen(() => {
      for (const conversation of registry.conversations) this.#follow(conversation)
      this.changed.emit()
    })
  }

  of(conversation: Conversation): ShownState {
    if (conversation.hasEnded || conversation.record.isEndedByUser) return 'ended'
    if (conversation.record.isPaused) return 'paused'
    if (conversation.isStopped) return 'stopped'
    if (this.#approvals.openIn(conversation).length > 0) return 'waiting'
    return conversation.turn === 'idle' && this.#working.has(conversation) ? 'working' : conversation.turn
  }

  #follow(conversation: Conversation): void {
    const working = this.#working
    const timer = working.get(conversation)
    if (conversation.operation) {
      clearTimeout(timer)
      working.set(conversation, undefined)
    } else if (conversation.info.fromPanel || conversation.record.isPaused || conversation.isStopped) {
      clearTimeout(timer)
      working.delete(conversation)
    } else if (working.has(conversation) && timer === undefined) {
      working.set(
        conversation,
        setTimeout(() => working.delete(conversation) && this.changed.emit(), LINGER_MS),
      )
    }
  }
}
