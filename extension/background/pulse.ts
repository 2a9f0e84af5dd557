/** Tells whoever waits that something has changed, so that they look again. */
export class Pulse {
  readonly #listeners = new Set<() => void>()

  beat(): void {
    for (const listener of [...this.#listeners]) listener()
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }
}
