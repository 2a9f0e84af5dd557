/** Sees the arguments of a call before it is made. It refuses the call by giving what to return `instead`. */
type Hook = (args: unknown[], self: unknown) => { instead: unknown } | undefined

const { dispatchEvent: dispatch, addEventListener: listen } = EventTarget.prototype
const { abort } = AbortController.prototype
const { apply, set } = Reflect
const Message = CustomEvent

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

  /** False if the content script refuses. */
  tell(topic: string, detail: string): boolean {
    return apply(dispatch, window, [new Message(`${this.#channel}:${topic}`, { detail, cancelable: true })])
  }

  on(topic: string, listener: (event: Event) => void, target: EventTarget = window): void {
    apply(listen, target, [`${this.#channel}:${topic}`, listener, this.#options])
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
    // If the page has wrapped or copied our wrapper, that stays in use, and only passes calls on.
    this.#restorers[this.#restorers.length] = () => owner[name] === wrapper && set(owner, name, original)
  }

  release(): void {
    this.#isReleased = true
    apply(abort, this.#controller, [])
    for (let index = 0; index < this.#restorers.length; index++) this.#restorers[index]?.()
  }
}
