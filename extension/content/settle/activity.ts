import { attribute, shadowOf } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { markSecret } from '../semantics/secrets.ts'
import { hasDeferredNothing } from './probe-link.ts'

// Watches the page for movement: to know when it has reacted, whether an element may be moving, and what has changed.

export type Mutations = { added: Set<Node>; touched: Set<Node>; removed: Map<Node, Node>; overflowed: boolean }

type Action = {
  startedAt: number
  reactions: number
  until: number
  timersDueAt: number
  framesDue: number
  /** Has its count once the frame is over. */
  frameAfterClick?: { reactionsBefore?: number }
}

export const MARKER_ID: string = crypto.getRandomValues(new Uint32Array(1)).join()

const RECORDED_NODES = 1_000
const RECENT_MS = 100
const RESTLESS_MS = 500
/** A frame that is off screen draws nothing, so waiting for one needs a limit. */
const FRAME_LIMIT_MS = 100
const SHORT_TRANSITION_MS = 1_000
const SHORT_TIMER_MS = 100
const STATE_ATTRIBUTES = /^(class|hidden|open|disabled|checked|selected|value|href|aria-.*)$/

const observed = new WeakSet<Node>()
/** When each node last changed with no action under way. Such nodes are the page's own animation. */
const restless = new WeakMap<Node, number>()
const waiters = new Set<() => void>()
let observer: MutationObserver | undefined
let recorded: Mutations | undefined
let movedAt = 0
let action: Action | undefined

function showing(style: string | null): string {
  return style?.match(/(display|visibility|opacity):[^;]*/g)?.join() ?? ''
}

function record(into: Mutations, mutation: MutationRecord): void {
  if (into.added.size + into.touched.size + into.removed.size > RECORDED_NODES) {
    into.overflowed = true
    return
  }
  const { target, attributeName: name, oldValue } = mutation
  for (const node of mutation.removedNodes) if (!into.added.delete(node)) into.removed.set(node, target)
  for (const node of mutation.addedNodes) into.added.add(node)
  if (mutation.type === 'characterData') into.touched.add(target)
  if (!name || !(target instanceof Element)) return
  const value = attribute(target, name)
  if (name === 'style' ? showing(value) !== showing(oldValue) : value !== oldValue && STATE_ATTRIBUTES.test(name)) {
    into.touched.add(target)
  }
}

function noteMovement(node: Node, added: Iterable<Node> = []): void {
  const now = performance.now()
  const isReaction = action && now < action.until && (restless.get(node) ?? -Infinity) < action.startedAt - RESTLESS_MS
  if (action && isReaction) action.reactions++
  else for (const moved of [node, ...added]) restless.set(moved, now)
}

function onMutations(mutations: MutationRecord[]): void {
  for (const mutation of mutations) {
    const { target, attributeName, oldValue } = mutation
    if (attributeName === 'style') movedAt = performance.now()
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password' && target instanceof Element)
      markSecret(target)
    noteMovement(target, mutation.addedNodes)
    if (recorded) record(recorded, mutation)
  }
  for (const wake of waiters) wake()
}

function onScroll({ target }: Event): void {
  movedAt = performance.now()
  if (target instanceof Node) noteMovement(target)
}

function observe(root: Node): void {
  if (!observer || observed.has(root)) return
  observed.add(root)
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  })
}

/** Starts with the first real call, so that a page loads at full speed. */
export function startObserving(): void {
  if (observer) return
  observer = new MutationObserver(onMutations)
  observed.delete(document)
  observe(document)
  addEventListener('scroll', onScroll, { capture: true, passive: true })
}

export function stopObserving(): void {
  observer?.disconnect()
  observer = recorded = undefined
  removeEventListener('scroll', onScroll, { capture: true })
}

const shadowRoots = new Set<ShadowRoot>()

export function observeShadowOf(element: Element): void {
  const shadow = shadowOf(element)
  if (!shadow) return
  observe(shadow)
  shadowRoots.add(shadow)
}

export function recordMutations(on: boolean): void {
  recorded = on ? { added: new Set(), touched: new Set(), removed: new Map(), overflowed: false } : undefined
}

export function takeMutations(): Mutations {
  const taken = recorded
  recordMutations(true)
  return taken ?? { added: new Set(), touched: new Set(), removed: new Map(), overflowed: false }
}

export async function nextMutation(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  waiters.add(resolve)
  // Styles, properties and other frames change without a mutation here.
  setTimeout(resolve, FRAME_LIMIT_MS)
  await promise
  waiters.delete(resolve)
}

/** After the next frame has been drawn and the tasks queued before it have run. */
export async function nextFrame(): Promise<void> {
  await new Promise<void>((resolve) => {
    const limit = setTimeout(resolve, FRAME_LIMIT_MS)
    requestAnimationFrame(() => {
      clearTimeout(limit)
      setTimeout(resolve)
    })
  })
  forgetMemos()
}

/** The compositor takes one frame at a time, so the third begins only once the first is on its way to the screen. */
export async function untilDrawn(): Promise<void> {
  for (let frame = 0; frame < 3; frame++) await nextFrame()
}

function runningAnimations(): Animation[] {
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root)
  const all = [document, ...[...shadowRoots].slice(-300)].flatMap((root) => root.getAnimations())
  return all.filter((animation) => animation.playState === 'running' && animation.id !== MARKER_ID)
}

const COSMETIC = /color|shadow|outline|background|border|fill|stroke|filter|text-decoration/

/** A fading colour changes nothing that the agent reads or aims at. */
function isCosmetic(animation: Animation): boolean {
  return animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)
}

export function mayBeMoving(): boolean {
  return performance.now() - movedAt < RECENT_MS || runningAnimations().some((animation) => !isCosmetic(animation))
}

export function beginAction(): void {
  const now = performance.now()
  action = { startedAt: now, reactions: 0, until: Infinity, timersDueAt: 0, framesDue: 0 }
}

/** A timer that an input handler has set. A short one is part of the page's answer. */
export function noteTimer(delayMs: number): void {
  if (action && delayMs <= SHORT_TIMER_MS)
    action.timersDueAt = Math.max(action.timersDueAt, performance.now() + delayMs)
}

/** An input handler that asks for a frame often asks for another from there, to run after the next paint. */
export function noteFrameRequest(): void {
  if (action) action.framesDue = 2
}

function hasShortTransition(since: number): boolean {
  return runningAnimations().some((animation) => {
    const length = Number(animation.effect?.getComputedTiming().endTime ?? Infinity)
    // The timeline's clock is that of the last frame, a little behind ours.
    const isOurs = animation.startTime === null || Number(animation.startTime) >= since - 20
    return isOurs && length <= SHORT_TRANSITION_MS && !isCosmetic(animation)
  })
}

/** Chrome draws straight after a click, which is sooner than the worker can ask. So that frame is watched from here. */
export function watchFrameAfterClick(): void {
  const frame: Action['frameAfterClick'] = {}
  if (action) action.frameAfterClick = frame
  requestAnimationFrame(() => {
    const reactions = action?.reactions
    setTimeout(() => {
      frame.reactionsBefore = reactions
    })
  })
}

/** Whether the page has run its queued tasks, put nothing off, and reacted no more often than `reactions`. */
async function isDoneAt(reactions: number): Promise<boolean> {
  if (action?.reactions !== reactions) return false
  await Promise.race([scheduler.postTask(() => {}, { priority: 'background' }), nextFrame()])
  if (!hasDeferredNothing() || action?.reactions !== reactions || hasShortTransition(action.startedAt)) return false
  action.until = 0
  return true
}

/** Whether the action has left the page nothing to do in the next frame but draw. */
export function isDoneBeforeFrame(): Promise<boolean> {
  return isDoneAt(0)
}

/** Whether the page answered a click at once, and has been still since before the frame that drew its answer. */
export async function isDoneSinceClick(): Promise<boolean> {
  const reactions = action?.frameAfterClick?.reactionsBefore
  // A page that has not answered at all may be about to.
  return action !== undefined && !!reactions && movedAt < action.startedAt && isDoneAt(reactions)
}

/** Waits for the first frame in which nothing that the action set off has moved. False if `withinMs` ran out first. */
export async function untilQuiet(withinMs: number, afterLoad: boolean): Promise<boolean> {
  const limit = performance.now() + withinMs
  // What moves on a page that has just loaded is its own animation, and is noted as such.
  const current = afterLoad ? undefined : action
  if (!current) {
    action = undefined
    await nextFrame()
    return true
  }
  current.until = Infinity
  let isQuiet = false
  do {
    const before = current.reactions
    const timersAreDue = performance.now() >= current.timersDueAt
    await nextFrame()
    const framesAreOver = --current.framesDue <= 0
    isQuiet = timersAreDue && framesAreOver && current.reactions === before && !hasShortTransition(current.startedAt)
  } while (!isQuiet && performance.now() < limit)
  current.until = 0
  return isQuiet
}
