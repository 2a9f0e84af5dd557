import { rootOf } from '../dom/dom.ts'
import type { Scope } from '../dom/scope.ts'

/** `delegated`: an ancestor's listener names this element. */
export type ListenerKind = 'own' | 'delegated' | 'none'

function isInClosedRoot(element: Element): boolean {
  for (let root = rootOf(element); root instanceof ShadowRoot; root = rootOf(root.host)) {
    if (root.mode === 'closed') return true
  }
  return false
}

/** Talks to the probe in the page's own world, through events whose names begin with the channel. */
export class ProbeLink {
  readonly #scope: Scope
  readonly #channel: string
  #answer: ListenerKind = 'none'
  #known = new WeakMap<Element, ListenerKind>()
  #reply: string | undefined

  constructor(scope: Scope, channel: string) {
    this.#scope = scope
    this.#channel = channel
    this.on('answer', (detail) => {
      this.#answer = detail === 'own' ? 'own' : 'delegated'
    })
    this.on('reply', (detail) => {
      this.#reply = detail
    })
    // Unlike the window, the visual viewport keeps its listeners through document.open().
    scope.onEnd(() => visualViewport?.dispatchEvent(new Event(`${channel}:release`)))
  }

  /** `handle` returns false to refuse what the page is about to do. */
  on(topic: string, handle: (detail: string) => unknown, target: EventTarget = window): void {
    this.#scope.listen(target, `${this.#channel}:${topic}`, (event) => {
      const detail: unknown = event instanceof CustomEvent ? event.detail : undefined
      if (typeof detail === 'string' && handle(detail) === false) event.preventDefault()
    })
  }

  /** Like `on`, for what must be heard in a document that document.open() has just emptied. */
  answer(topic: string, handle: (detail: string) => unknown): void {
    this.on(topic, handle, visualViewport ?? window)
  }

  /** The probe sends these events from the element that they are about. */
  onElement(topic: string, handle: (element: Element) => void): void {
    this.#scope.listen(window, `${this.#channel}:${topic}`, (event) => {
      const [target] = event.composedPath()
      if (target instanceof Element) handle(target)
    })
  }

  /** The probe answers before this returns, on a topic of its own. */
  ask(topic: string, detail: string): void {
    visualViewport?.dispatchEvent(new CustomEvent(`${this.#channel}:${topic}`, { detail }))
  }

  /** An editor's whole text, or '' for yes: a script follows the scroller, or the editor has done it. Undefined is no. */
  askAbout(
    element: Element,
    question: 'model' | 'scrolling' | 'select' | 'replace',
    detail?: string,
  ): string | undefined {
    this.#reply = undefined
    // From outside a closed root, its host would be taken for the element.
    if (!isInClosedRoot(element))
      EventTarget.prototype.dispatchEvent.call(
        element,
        new CustomEvent(`${this.#channel}:${question}`, { composed: true, detail }),
      )
    return this.#reply
  }

  forgetListeners(): void {
    this.#known = new WeakMap()
    dispatchEvent(new Event(`${this.#channel}:forget`))
  }

  /** Whether the page has put nothing off, to a frame, timer or step in its history, since last asked. False if unknown. */
  hasDeferredNothing(): boolean {
    return !dispatchEvent(new Event(`${this.#channel}:idle`, { cancelable: true }))
  }

  /** The probe's listeners are older than the page's, which cannot keep an event from them. */
  sawPressSince(time: number): boolean {
    return !dispatchEvent(new CustomEvent(`${this.#channel}:pressed`, { detail: `${time}`, cancelable: true }))
  }

  /** Whether a script listens for presses on the element. */
  listenerOn(element: Element): ListenerKind {
    const remembered = this.#known.get(element)
    if (remembered) return remembered
    this.#answer = Element.prototype.hasAttribute.call(element, 'onclick') ? 'own' : 'none'
    const question = isInClosedRoot(element)
      ? new Event(`${this.#channel}:inner-listeners`)
      : new Event(`${this.#channel}:listeners`, { composed: true })
    EventTarget.prototype.dispatchEvent.call(element, question)
    this.#known.set(element, this.#answer)
    return this.#answer
  }
}
