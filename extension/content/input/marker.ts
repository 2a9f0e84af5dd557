import type { Scope } from '../dom/scope.ts'

// An animated outline adds nothing to the document: it takes no input, and no view or comparison can contain it.

const FRAMES: Keyframe[] = [
  { outline: '3px solid rgb(37 99 235 / 0.95)', outlineOffset: '1px' },
  { outline: '3px solid rgb(37 99 235 / 0.8)', outlineOffset: '3px', offset: 0.6 },
  { outline: '3px solid rgb(37 99 235 / 0)', outlineOffset: '7px' },
]

/** Shows the user where the agent has just acted. */
export class Marker {
  readonly #id: string
  #shown: Animation | undefined

  constructor(scope: Scope, animationId: string) {
    this.#id = animationId
    scope.onEnd(() => this.hide())
  }

  show(element: Element | undefined, forMs: number): void {
    this.hide()
    const options = { id: this.#id, duration: forMs, easing: 'ease-out' }
    this.#shown = element && Element.prototype.animate.call(element, FRAMES, options)
  }

  hide(): void {
    this.#shown?.cancel()
    this.#shown = undefined
  }
}
