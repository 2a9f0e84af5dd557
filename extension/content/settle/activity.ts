import { Emitter } from '../../../protocol/emitter.ts'
import { rootOf, shadowOf } from '../dom/dom.ts'
import type { Scope } from '../dom/scope.ts'
import type { Secrets } from '../secrets/secrets.ts'
import type { Mutations } from './mutations.ts'
import { noMutations, recordMutation } from './mutations.ts'
import { FRAME_LIMIT_MS } from './next-frame.ts'

const RECENT_MS = 100
const RESTLESS_MS = 500
const SHORT_TRANSITION_MS = 1_000
const ANIMATED_ROOTS = 300
const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|text-decoration/
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true }

/** How the page has answered the agent's latest input so far. Times are those of `performance.now()`. */
export type Reaction = {
  startedAt: number
  /** How often something has changed that was still before the input. */
  count: number
  /** Changes from this time on are no longer put down to the input. */
  until: number
  timersDueAt: number
  framesDue: number
  /** `countBefore` is the count as that frame began. It is set only once the frame is over. */
  frameAfterClick?: { countBefore?: number }
}

/** A fading colour changes nothing that the agent reads or aims at. */
function isCosmetic(animation: Animation): boolean {
  return animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)
}

/** Watches the page for movement: to know when it has reacted, whether an element may be moving, and what has changed. */
export class Activity {
  /** The ID of our own marker's animation, which is no movement of the page's. */
  readonly markerId: string = crypto.getRandomValues(new Uint32Array(1)).join()
  reaction: Reaction | undefined
  /** When the page last scrolled or changed an inline style. */
  movedAt = 0
  readonly #scope: Scope
  readonly #secrets: Secrets
  readonly #observer = new MutationObserver((mutations) => this.#onMutations(mutations))
  readonly #shadowRoots = new Set<ShadowRoot>()
  /** When each node last changed with no action under way. Such nodes are the page's own animation. */
  readonly #restless = new WeakMap<Node, number>()
  readonly #mutated = new Emitter()
  #isObserving = false
  #recorded: Mutations | undefined

  constructor(scope: Scope, secrets: Secrets) {
    this.#scope = scope
    this.#secrets = secrets
    scope.onEnd(() => this.#observer.disconnect())
  }

  /** Starts with the first real call, so that a page loads at full speed. */
  startObserving(): void {
    if (this.#isObserving) return
    this.#isObserving = true
    this.#observer.observe(document, EVERY_CHANGE)
    this.#scope.listen(window, 'scroll', (event) => this.#onScroll(event), { capture: true, passive: true })
  }

  observeShadowOf(element: Element): void {
    const shadow = shadowOf(element)
    if (!shadow || this.#shadowRoots.has(shadow)) return
    this.#shadowRoots.add(shadow)
    this.#observer.observe(shadow, EVERY_CHANGE)
    this.#secrets.screenShadow(shadow)
  }

  recordMutations(on: boolean): void {
    this.#recorded = on ? noMutations() : undefined
  }

  takeMutations(): Mutations {
    const taken = this.#recorded
    this.recordMutations(true)
    return taken ?? noMutations()
  }

  async nextMutation(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const stopListening = this.#mutated.listen(resolve)
    // Styles, properties and other frames change without a mutation here.
    setTimeout(resolve, FRAME_LIMIT_MS)
    await promise
    stopListening()
  }

  beginReaction(): void {
    this.reaction = { startedAt: performance.now(), count: 0, until: Infinity, timersDueAt: 0, framesDue: 0 }
  }

  mayBeMoving(): boolean {
    return performance.now() - this.movedAt < RECENT_MS || this.#runningAnimations().length > 0
  }

  hasShortTransition(since: number): boolean {
    return this.#runningAnimations().some((animation) => {
      const length = Number(animation.effect?.getComputedTiming().endTime ?? Infinity)
      // The timeline's clock is that of the last frame, a little behind ours.
      const isOurs = animation.startTime === null || Number(animation.startTime) >= since - 20
      return isOurs && length <= SHORT_TRANSITION_MS
    })
  }

  #runningAnimations(): Animation[] {
    for (const root of this.#shadowRoots) if (!root.host.isConnected) this.#shadowRoots.delete(root)
    return [document, ...[...this.#shadowRoots].slice(-ANIMATED_ROOTS)]
      .flatMap((root) => root.getAnimations())
      .filter(
        (animation) => animation.playState === 'running' && animation.id !== this.markerId && !isCosmetic(animation),
      )
  }

  #noteMovement(node: Node, added: Iterable<Node> = []): void {
    const now = performance.now()
    const { reaction } = this
    const movedLast = this.#restless.get(node) ?? -Infinity
    if (reaction && now < reaction.until && movedLast < reaction.startedAt - RESTLESS_MS) reaction.count++
    else for (const moved of [node, ...added]) this.#restless.set(moved, now)
  }

  #onMutations(mutations: MutationRecord[]): void {
    for (const mutation of mutations) {
      const { target, attributeName, addedNodes } = mutation
      if (attributeName === 'style') this.movedAt = performance.now()
      if (target instanceof HTMLInputElement) this.#secrets.onFieldChanged(target, mutation)
      const root = this.#shadowRoots.size > 0 && addedNodes.length > 0 && rootOf(target)
      if (root instanceof ShadowRoot) this.#secrets.onShadowChanged(root)
      this.#noteMovement(target, addedNodes)
      if (this.#recorded) recordMutation(this.#recorded, mutation)
    }
    this.#mutated.emit()
  }

  #onScroll({ target }: Event): void {
    this.movedAt = performance.now()
    if (target instanceof Node) this.#noteMovement(target)
  }
}
