/** Passes each value to everyone who listens. */
export class Emitter<Value = void> {
  readonly #listeners = new Set<(value: Value) => unknown>()

  emit(value: Value): void {
    for (const listener of [...this.#listeners]) listener(value)
  }

  /** Returns the function that stops listening. */
  listen(listener: (value: Value) => unknown): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }
}
