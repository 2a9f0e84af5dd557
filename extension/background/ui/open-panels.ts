import { Emitter } from '../../../protocol/emitter.ts'

/** The panels that are open, and whether the user can see any of them. */
export class OpenPanels {
  readonly changed = new Emitter()
  readonly #inSight = new Map<chrome.runtime.Port, boolean>()

  get isAnyOpen(): boolean {
    return this.#inSight.size > 0
  }

  get isAnyInSight(): boolean {
    return [...this.#inSight.values()].includes(true)
  }

  set(port: chrome.runtime.Port, isInSight: boolean): void {
    this.#inSight.set(port, isInSight)
    this.changed.emit()
  }

  remove(port: chrome.runtime.Port): void {
    this.#inSight.delete(port)
    this.changed.emit()
  }
}
