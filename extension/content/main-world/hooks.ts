/** Sees the arguments of a call before it is made. It refuses the call by giving what to return `instead`. */
type Hook = (args: unknown[], self: unknown) => { instead: unknown } | undefined

const { dispatchEvent: dispatch, addEventListener: listen } = EventTarget.prototype
const { abort } = AbortController.prototype
const { apply, construct, get, set } = Reflect
const Message = CustomEvent
const OwnObject = Object

/** The probe's listeners and wrappers, which `release` takes out of the page again. */
export class Hooks {
  readonly #channel: string
  readonly #controller = new AbortController()
  readonly #options = { capture: true, signal: this.#controller.signal }
  readonly #restorers: (() => void)[] = []
  #isReleased = false

  constructor(channel: string) {
    this.#channel = channel
  }

  nameOf(topic: string): string {
    return `${this.#channel}:${topic}`
  }

  /** False if the content script refuses. */
  tell(topic: string, detail: string, target: EventTarget = window): boolean {
    return apply(dispatch, target, [new Message(this.nameOf(topic), { detail, cancelable: true })])
  }

  tellAbout(topic: string, element: EventTarget): void {
    apply(dispatch, element, [new Message(this.nameOf(topic), { composed: true })])
  }

  on(topic: string, listener: (event: Event) => void, target: EventTarget = window): void {
    this.listen(target, this.nameOf(topic), listener)
  }

  listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
    apply(listen, target, [type, listener, this.#options])
  }

  /** For a short-lived target, which our signal would keep alive. After the release the listener does nothing. */
  listenWeakly(target: EventTarget, type: string, listener: (event: Event) => void): void {
    apply(listen, target, [type, (event: Event) => this.#isReleased || listener(event)])
  }

  afterNew<Made>(name: string, hook: (made: Made) => void): void {
    const original: unknown = get(window, name)
    if (typeof original !== 'function') return
    const wrapper = new Proxy(original, {
      construct: (target, args, newTarget): object => {
        const made = construct(target, args, newTarget)
        if (!this.#isReleased) hook(made)
        return made
      },
    })
    const install = (value: unknown): boolean =>
      set(window, name, value) && set(original.prototype, 'constructor', value)
    install(wrapper)
    this.#restorers[this.#restorers.length] = () => get(window, name) === wrapper && install(original)
  }

  before<Owner extends object>(owner: Owner | undefined, name: keyof Owner, hook: Hook): void {
    this.around(owner, name, (call, args, self) => {
      const refused = hook(args, self)
      return refused ? refused.instead : call()
    })
  }

  around<Owner extends object>(
    owner: Owner | undefined,
    name: keyof Owner,
    hook: (call: () => unknown, args: unknown[], self: unknown) => unknown,
  ): void {
    const original = owner?.[name]
    if (!owner || typeof original !== 'function') return
    const wrapper = new Proxy(original, {
      apply: (target, self, args): unknown =>
        this.#isReleased ? apply(target, self, args) : hook(() => apply(target, self, args), args, self),
    })
    owner[name] = wrapper
    // Another window may go to another origin, where it cannot be reached again.
    if (!(owner instanceof OwnObject)) return
    // If the page has wrapped or copied our wrapper, that stays in use, and only passes calls on.
    this.#restorers[this.#restorers.length] = () => owner[name] === wrapper && set(owner, name, original)
  }

  /** Wraps these methods of one of the browser's classes, as far as it has them. */
  aroundEach(owner: string, names: string[], hook: Parameters<Hooks['around']>[2]): void {
    const prototype: Record<string, unknown> | undefined = get(window, owner)?.prototype
    for (let index = 0; index < names.length; index++) this.around(prototype, names[index] ?? '', hook)
  }

  release(): void {
    this.#isReleased = true
    apply(abort, this.#controller, [])
    for (let index = 0; index < this.#restorers.length; index++) this.#restorers[index]?.()
  }
}
