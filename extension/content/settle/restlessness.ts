/** `restless`: it changed just before. `ticking`: it keeps changing, as a clock or an endless animation does. */
export type Temper = 'still' | 'restless' | 'ticking'

const RESTLESS_MS = 500
const TICKS = { least: 3, leastGapMs: 5, mostGapMs: 1_500 }

/** Knows which nodes change with no action under way. That is the page's own animation. */
export class Restlessness {
  readonly #changes = new WeakMap<Node, { at: number; inARow: number }>()

  /** A change that may be the answer to an action keeps a node restless, but is no sign that it ticks. */
  note(node: Node, added: Iterable<Node> = [], mayBeAnswer: boolean = false): void {
    const at = performance.now()
    const last = this.#changes.get(node)
    const goesOn = last && at - last.at < TICKS.mostGapMs
    const change = { at, inARow: goesOn ? last.inARow + Number(!mayBeAnswer && at - last.at > TICKS.leastGapMs) : 1 }
    for (const changed of [node, ...added]) this.#changes.set(changed, change)
  }

  temperOf(node: Node, at: number = performance.now()): Temper {
    const last = this.#changes.get(node)
    if (!last) return 'still'
    if (last.inARow >= TICKS.least && at - last.at < TICKS.mostGapMs) return 'ticking'
    return at - last.at < RESTLESS_MS ? 'restless' : 'still'
  }
}
