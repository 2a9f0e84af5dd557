/** The lifetime of all that we put in a page. Listeners, observers, ports and markers all end with its one signal. */
export class Scope {
  readonly #controller = new AbortController()
  readonly #additions: (() => void)[] = []
  readonly signal: AbortSignal = this.#controller.signal

  /** By default it listens in the capture phase, ahead of the page. */
  listen<Kind extends Event>(
    target: EventTarget,
    type: string,
    listener: (event: Kind) => void,
    options: AddEventListenerOptions = { capture: true },
  ): void {
    const add = (): void =>
      target.addEventListener(type, listener as EventListener, { ...options, signal: this.signal })
    this.#additions.push(add)
    add()
  }

  /** Adds the listeners that document.open() has removed. Those that are still there keep their place in the order. */
  listenAgain(): void {
    for (const add of this.#additions) add()
  }

  /** Runs `task` after the present one, unless the scope has ended by then. */
  defer(task: () => void): void {
    setTimeout(() => this.signal.aborted || task())
  }

  onEnd(cleanUp: () => void): void {
    this.signal.addEventListener('abort', cleanUp)
  }

  end(): void {
    this.#controller.abort()
  }
}
