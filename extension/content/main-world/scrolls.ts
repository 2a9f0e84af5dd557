import { now } from './causes.ts'
import type { Hooks } from './hooks.ts'
import type { Jobs } from './jobs.ts'

/** A smooth scroll stands still for its first frames, and on a busy machine for some in between. */
const STILL_FRAMES = 5
/** A scroll that ends this soon was another, such as the jump that brought the target into view. */
const EARLY_FRAMES = 2
const SCROLLING_KEY = /^(Arrow\w+|Page\w+|Home|End| )$/
const { apply } = Reflect
const requestFrame = requestAnimationFrame
const styleOf = getComputedStyle

function scrollsSmoothly(element: Element | null): boolean {
  for (let at = element; at; at = at.parentElement) if (styleOf(at).scrollBehavior === 'smooth') return true
  return false
}

/** Whether the browser's own answer to this key may be a smooth scroll. In a text field it moves the caret. */
function mayScroll({ key, target, isTrusted }: KeyboardEvent): boolean {
  if (!isTrusted || !(target instanceof Element)) return false
  if (key === 'Tab') return scrollsSmoothly(target)
  return SCROLLING_KEY.test(key) && (key.startsWith('Page') || !target.matches(':read-write'))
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
    if (id) jobs.take(id)
    else apply(requestFrame, window, [onFrame])
    id = jobs.add({ kind: 'scroll', cause: jobs.causes.of('scroll'), setAt: now() })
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
  hooks.listen(window, 'hashchange', () => scrollsSmoothly(document.documentElement) && begin())
  const afterCall = (call: () => unknown, args: unknown[], self: unknown): unknown => {
    const answer = call()
    const behavior = (args[0] as ScrollOptions | undefined)?.behavior ?? 'auto'
    const scrolled = self instanceof Element ? self : document.documentElement
    if (behavior === 'smooth' || (behavior === 'auto' && scrollsSmoothly(scrolled))) begin()
    return answer
  }
  hooks.aroundEach('Element', ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView'], afterCall)
  hooks.around(window, 'scroll', afterCall)
  hooks.around(window, 'scrollTo', afterCall)
  hooks.around(window, 'scrollBy', afterCall)
}
