import { now } from './causes.ts'
import type { Hooks } from './hooks.ts'
import type { Jobs } from './jobs.ts'

/** A smooth scroll stands still for its first frames, and on a busy machine for some in between. */
const STILL_FRAMES = 5
/** A scroll that ends this soon was another, such as the jump that brought the target into view. */
const EARLY_FRAMES = 2
const SCROLLING_KEY = /^(Arrow\w+|Page\w+|Home|End| )$/
const { apply, getOwnPropertyDescriptor } = Reflect
const requestFrame = requestAnimationFrame
const styleOf = getComputedStyle
const OwnElement = Element
const { matches } = Element.prototype
/** A form's fields can hide its properties. */
const getParent = getOwnPropertyDescriptor(Node.prototype, 'parentElement')?.get

function isSmooth(element: Element | null): boolean {
  return element !== null && styleOf(element).scrollBehavior === 'smooth'
}

function liesInSmooth(element: Element): boolean {
  let at: Element | null = element
  while (at && !isSmooth(at)) at = getParent ? apply(getParent, at, []) : null
  return at !== null
}

/** Whether the browser's own answer to this key may be a smooth scroll. In a text field it moves the caret. */
function mayScroll({ key, target, isTrusted }: KeyboardEvent): boolean {
  if (!isTrusted || !(target instanceof OwnElement)) return false
  if (key === 'Tab') return liesInSmooth(target)
  return SCROLLING_KEY.test(key) && (/^Page/.test(key) || !apply(matches, target, [':read-write']))
}

/** Enters a smooth scroll as a job. Only at its end does the page hear of what has come under the pointer. */
export function watchScrolls(hooks: Hooks, jobs: Jobs): void {
  let id: string | undefined
  let frames = 0
  let lastFrame = 0
  let key: KeyboardEvent | undefined
  const onFrame = (): void => {
    if (++frames < lastFrame && !key?.defaultPrevented) apply(requestFrame, window, [onFrame])
    else {
      if (id) jobs.take(id)
      id = undefined
    }
  }
  const begin = (pressed?: KeyboardEvent): void => {
    const cause = jobs.causes.of('scroll')
    // A ticker that scrolls is judged by its timer.
    if (cause.repeats > 0) return
    if (id) jobs.take(id)
    else apply(requestFrame, window, [onFrame])
    id = jobs.add({ kind: 'scroll', cause, setAt: now() })
    frames = 0
    lastFrame = STILL_FRAMES
    key = pressed
    jobs.noteDeferred()
  }
  hooks.listen(window, 'scroll', () => {
    lastFrame = frames + STILL_FRAMES
  })
  hooks.listen(window, 'scrollend', () => {
    if (frames >= EARLY_FRAMES) lastFrame = frames
  })
  hooks.listen(window, 'keydown', (event) => mayScroll(event as KeyboardEvent) && begin(event as KeyboardEvent))
  hooks.listen(window, 'hashchange', () => isSmooth(document.documentElement) && begin())
  const afterCall =
    (isSmoothByStyle: (scrolled: Element) => boolean) =>
    (call: () => unknown, args: unknown[], self: unknown): unknown => {
      const answer = call()
      const behavior = (args[0] as ScrollOptions | undefined)?.behavior ?? 'auto'
      const scrolled = self instanceof OwnElement ? self : document.documentElement
      if (behavior === 'smooth' || (behavior === 'auto' && isSmoothByStyle(scrolled))) begin()
      return answer
    }
  hooks.aroundEach('Element', ['scrollIntoView'], afterCall(liesInSmooth))
  hooks.aroundEach('Element', ['scroll', 'scrollTo', 'scrollBy'], afterCall(isSmooth))
  hooks.around(window, 'scroll', afterCall(isSmooth))
  hooks.around(window, 'scrollTo', afterCall(isSmooth))
  hooks.around(window, 'scrollBy', afterCall(isSmooth))
}
