import { Emitter } from '../../../protocol/emitter.ts'
import { rawText, rootOf, shadowOf } from '../dom/dom.ts'
import type { Scope } from '../dom/scope.ts'
import type { Secrets } from '../secrets/secrets.ts'
import type { Mutations } from './mutations.ts'
import { noMutations, recordMutation } from './mutations.ts'
import { FRAME_LIMIT_MS } from './next-frame.ts'
import { Restlessness, type Temper } from './restlessness.ts'
import { Traces } from './traces.ts'

const RECENT_MS = 100
const APPROACH_MS = 2_000
const SAME_FRAME_MS = 8
const CHANGED_ELEMENTS = 200
const LONG_ANIMATION_MS = 3_000
const SHORT_TRANSITION_MS = 1_000
const ANIMATED_ROOTS = 300
const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|text-decoration/
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true }

/** How the page has answered the agent's latest input so far. Times are those of `performance.now()`. */
export type Reaction = {
  startedAt: number
  /** When we began to set the page going. Scrolling to the target comes before the input, and moves it under the pointer. */
  causedFrom: number
  /** How often something has changed that was still before the input. */
  count: number
  /** Changes from this time on are no longer put down to the input. */
  until: number
  /** Text has come, changed or gone. */
  hasAnswered: boolean
  /** When nodes or their text last changed. */
  rewrittenAt: number
  /** When an attribute last changed, and in how many frames an inline style has. */
  restyledAt: number
  styledFrames: number
  /** The elements that have changed, as far as there is room, and whether each is new. */
  readonly changed: Map<Element, boolean>
  /** What each node was doing before the input. */
  readonly tempers: WeakMap<Node, Temper>
  /** Once the frame after a click is over, the count as it began. Undefined if the page drew none. */
  countBeforeFrame?: Promise<number | undefined>
}

/** A fading colour changes nothing that the agent reads or aims at. */
function isCosmetic(animation: Animation): boolean {
  return animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)
}

/** Whether a reader waits for its end: a script's may go on from there, and a panel that grows is not all there yet. */
function leadsSomewhere(animation: Animation): boolean {
  if (!(animation instanceof CSSAnimation || animation instanceof CSSTransition)) return true
  const frames = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : []
  return frames.some((frame) => 'height' in frame || 'maxHeight' in frame || 'gridTemplateRows' in frame)
}

function hasText(nodes: NodeList): boolean {
  return [...nodes].some((node) => !(node instanceof Comment) && /\S/.test(rawText(node)))
}

function noteMotion(reaction: Reaction, { type, attributeName }: Pick<MutationRecord, 'type' | 'attributeName'>): void {
  const now = performance.now()
  if (attributeName === 'style' && now - reaction.restyledAt > SAME_FRAME_MS) reaction.styledFrames++
  reaction[type === 'attributes' ? 'restyledAt' : 'rewrittenAt'] = now
}

function noteChange(reaction: Reaction, { type, target, addedNodes, removedNodes }: MutationRecord): void {
  reaction.hasAnswered ||= type === 'characterData' || hasText(addedNodes) || hasText(removedNodes)
  for (const node of type === 'childList' ? addedNodes : [target]) {
    if (reaction.changed.size >= CHANGED_ELEMENTS) return
    const element = node instanceof Element ? node : node.parentElement
    if (element && !reaction.changed.get(element))
      reaction.changed.set(element, type === 'childList' && node === element)
  }
}

/** Watches the page for movement: to know when it has reacted, whether an element may be moving, and what has changed. */
export class Activity {
  /** The ID of our own marker's animation, which is no movement of the page's. */
  readonly markerId: string = crypto.getRandomValues(new Uint32Array(1)).join()
  reaction: Reaction | undefined
  /** When the page last scrolled or changed an inline style. */
  movedAt = 0
  /** When anything last changed that does not do so all the time. */
  changedAt = 0
  readonly traces: Traces
  readonly mutated = new Emitter<MutationRecord[]>()
  /** Tells of the document, and of each shadow root, as watching it begins. */
  readonly met = new Emitter<Document | ShadowRoot>()
  readonly #scope: Scope
  readonly #secrets: Secrets
  readonly #observer = new MutationObserver((mutations) => this.#onMutations(mutations))
  readonly #shadowRoots = new Set<ShadowRoot>()
  readonly #restlessness = new Restlessness()
  #isObserving = false
  #approachedAt = -Infinity
  #recorded: Mutations | undefined

  constructor(scope: Scope, secrets: Secrets) {
    this.#scope = scope
    this.#secrets = secrets
    this.traces = new Traces(scope)
    scope.onEnd(() => this.#observer.disconnect())
  }

  /** Starts with the first real call, so that a page loads at full speed. */
  startObserving(): void {
    if (this.#isObserving) return
    this.#isObserving = true
    this.#observer.observe(document, EVERY_CHANGE)
    this.#scope.listen(window, 'scroll', (event) => this.#onScroll(event), { capture: true, passive: true })
    // A popover opens without a mutation.
    this.#scope.listen(
      window,
      'beforetoggle',
      ({ target }) => target instanceof Element && this.#recorded?.touched.add(target),
    )
    this.met.emit(document)
  }

  observeShadowOf(element: Element): void {
    const shadow = shadowOf(element)
    if (!shadow || this.#shadowRoots.has(shadow)) return
    this.#shadowRoots.add(shadow)
    this.#observer.observe(shadow, EVERY_CHANGE)
    this.#secrets.screenShadow(shadow)
    this.met.emit(shadow)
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
    const stopListening = this.mutated.listen(() => resolve())
    // Styles, properties and other frames change without a mutation here.
    setTimeout(resolve, FRAME_LIMIT_MS)
    await promise
    stopListening()
  }

  /** We are about to scroll to the target of the next input. */
  noteApproach(): void {
    if (performance.now() - this.#approachedAt >= APPROACH_MS) this.#approachedAt = performance.now()
  }

  beginReaction(): void {
    const startedAt = performance.now()
    // Guards that were set with the aim may be set again, and the scroll before them still counts.
    const approaches = [this.#approachedAt, ...(this.reaction?.until === Infinity ? [this.reaction.causedFrom] : [])]
    const causedFrom = Math.min(startedAt, ...approaches.filter((at) => startedAt - at < APPROACH_MS))
    this.#approachedAt = -Infinity
    const times = { startedAt, causedFrom, until: Infinity, rewrittenAt: 0, restyledAt: 0 }
    this.reaction = {
      ...times,
      count: 0,
      styledFrames: 0,
      hasAnswered: false,
      changed: new Map(),
      tempers: new WeakMap(),
    }
    this.traces.begin(startedAt)
  }

  onCanvasDrawn(canvas: Element): void {
    // Drawing is no reason to wait: a game never stops.
    this.traces.noteDrawn(canvas, this.#temperOf(canvas) === 'ticking')
    if (performance.now() >= (this.reaction?.until ?? 0)) this.#restlessness.note(canvas)
  }

  mayBeMoving(): boolean {
    return performance.now() - this.movedAt < RECENT_MS || this.#runningAnimations().length > 0
  }

  hasShortTransition(since: number): boolean {
    return this.#animationsSince(since, SHORT_TRANSITION_MS).length > 0
  }

  hasLongAnimation(since: number): boolean {
    return this.#animationsSince(since, LONG_ANIMATION_MS).some(leadsSomewhere)
  }

  #animationsSince(since: number, longestMs: number): Animation[] {
    return this.#runningAnimations().filter((animation) => {
      const length = Number(animation.effect?.getComputedTiming().endTime ?? Infinity)
      // The timeline's clock is that of the last frame, a little behind ours.
      const isOurs = animation.startTime === null || Number(animation.startTime) >= since - 20
      return isOurs && length <= longestMs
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

  #temperOf(node: Node): Temper {
    const { reaction } = this
    const temper = reaction?.tempers.get(node) ?? this.#restlessness.temperOf(node, reaction?.startedAt)
    reaction?.tempers.set(node, temper)
    return temper
  }

  #noteMovement(node: Node, added: Iterable<Node> = []): Temper {
    const { reaction } = this
    const temper = this.#temperOf(node)
    for (const child of added) reaction?.tempers.set(child, temper)
    const isReacting = reaction !== undefined && performance.now() < reaction.until
    if (isReacting && temper === 'still') reaction.count++
    else this.#restlessness.note(node, added, isReacting)
    return temper
  }

  #onMutations(mutations: MutationRecord[]): void {
    for (const mutation of mutations) {
      const { target, attributeName, addedNodes } = mutation
      if (attributeName === 'style') this.movedAt = performance.now()
      if (target instanceof HTMLInputElement) this.#secrets.onFieldChanged(target, mutation)
      const root = this.#shadowRoots.size > 0 && addedNodes.length > 0 && rootOf(target)
      if (root instanceof ShadowRoot) this.#secrets.onShadowChanged(root)
      const temper = this.#noteMovement(target, addedNodes)
      if (temper !== 'ticking') this.changedAt = performance.now()
      if (temper !== 'ticking' && this.reaction) noteChange(this.reaction, mutation)
      if (temper === 'still' && this.reaction) noteMotion(this.reaction, mutation)
      this.traces.noteMutation(mutation, temper === 'ticking')
      if (this.#recorded) recordMutation(this.#recorded, mutation)
    }
    this.mutated.emit(mutations)
  }

  #onScroll({ target }: Event): void {
    this.movedAt = performance.now()
    if (!(target instanceof Node) || this.#noteMovement(target) === 'ticking') return
    this.traces.noteScroll(target)
    // A smooth scroll is an animation, and the page hears of its end a little later.
    if (this.reaction) noteMotion(this.reaction, { type: 'attributes', attributeName: 'style' })
  }
}
