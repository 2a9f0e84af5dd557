import type { Scope } from '../dom/scope.ts'

/** When the page changes under a resting pointer, Chrome tells the new element only as the next frame begins. */
export class RestingPointer {
  #last: { x: number; y: number; over: EventTarget | null } | undefined

  constructor(scope: Scope) {
    const note = ({ clientX, clientY, target, isTrusted }: PointerEvent): void => {
      if (isTrusted) this.#last = { x: clientX, y: clientY, over: target }
    }
    for (const type of ['pointerover', 'pointermove'])
      scope.listen(window, type, note, { capture: true, passive: true })
  }

  /** Whether another element has come under the pointer, and has yet to hear of it. It says so once. */
  isOverNewElement(): boolean {
    const last = this.#last
    const over = last && document.elementFromPoint(last.x, last.y)
    if (!last || !over || over === last.over) return false
    last.over = over
    return true
  }
}
