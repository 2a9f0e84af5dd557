import { ToolError } from '../../../protocol/errors.ts'

/** Each iframe element gets a key, which the worker pairs with a frame. */
export class FrameKeys {
  readonly #keys = new WeakMap<Element, number>()
  readonly #elements = new Map<number, WeakRef<Element>>()

  keyOf(element: Element): number {
    const key = this.#keys.get(element) ?? this.#elements.size + 1
    this.#keys.set(element, key)
    if (!this.#elements.has(key)) this.#elements.set(key, new WeakRef(element))
    return key
  }

  elementOf(key: number): HTMLElement {
    const element = this.#elements.get(key)?.deref()
    if (element instanceof HTMLElement && element.isConnected) return element
    throw new ToolError('STALE_FRAME', 'The frame was removed. List the frames again.')
  }
}
