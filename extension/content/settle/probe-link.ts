import { rootOf } from '../dom/dom.ts'

/** `delegated`: an ancestor's listener names this element. */
export type Listener = 'own' | 'delegated' | 'none'

const handlers = new Map<string, (detail: string) => boolean>()
let channel = ''
let answer: Listener = 'none'
let known = new WeakMap<Element, Listener>()

/** `handle` returns false to refuse what the page is about to do. */
export function onProbe(topic: string, handle: (detail: string) => boolean): void {
  handlers.set(`${channel}:${topic}`, handle)
  addEventListener(`${channel}:${topic}`, onMessage)
}

function onMessage(event: Event): void {
  const detail: unknown = event instanceof CustomEvent ? event.detail : undefined
  if (typeof detail === 'string' && handlers.get(event.type)?.(detail) === false) event.preventDefault()
}

export function connectProbe(name: string): void {
  channel = name
  onProbe('answer', (detail) => {
    answer = detail === 'own' ? 'own' : 'delegated'
    return true
  })
}

export function forgetListeners(): void {
  known = new WeakMap()
  dispatchEvent(new Event(`${channel}:forget`))
}

/** Whether the page has put nothing off, to a frame, timer, worker or database, since last asked. False if unknown. */
export function hasDeferredNothing(): boolean {
  return !dispatchEvent(new Event(`${channel}:idle`, { cancelable: true }))
}

function isInClosedRoot(element: Element): boolean {
  for (let root = rootOf(element); root instanceof ShadowRoot; root = rootOf(root.host)) {
    if (root.mode === 'closed') return true
  }
  return false
}

/** Whether a script listens for presses on the element. */
export function listenerOn(element: Element): Listener {
  const remembered = known.get(element)
  if (remembered) return remembered
  answer = Element.prototype.hasAttribute.call(element, 'onclick') ? 'own' : 'none'
  const question = isInClosedRoot(element)
    ? new Event(`${channel}:inner-listeners`)
    : new Event(`${channel}:listeners`, { composed: true })
  EventTarget.prototype.dispatchEvent.call(element, question)
  known.set(element, answer)
  return answer
}
