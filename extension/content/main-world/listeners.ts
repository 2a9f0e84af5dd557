import { answerEditors } from './editor-models.ts'
import { PRESS_EVENTS, PRESS_TYPES } from './event-types.ts'
import type { Hooks } from './hooks.ts'

type JQuery = { _data?(target: EventTarget, key: 'events'): Record<string, { selector?: string }[]> | undefined }
type EarlierListeners = { target: EventTarget; listeners: { type: string; source?: string }[] }
type Listening = { own: boolean; selectors: string; inherited: string }

/** A framework's root listens for everything, which says nothing about what is clickable. */
const FRAMEWORK_ROOT_EVENTS = 25
const NOTED_LISTENERS = 30
const JQUERY_DISPATCHER = /\.event\.dispatch\b/
const { create } = Object
const { matches } = Element.prototype
const { getRootNode } = Node.prototype
const { apply, get, ownKeys } = Reflect
const sourceOf = Function.prototype.toString

/** Made once, as they are looked up on every element of a view. */
const HANDLER_NAMES = Object.fromEntries(
  PRESS_EVENTS.map((type) => [type, { standard: `on${type}`, solid: `$$${type}`, svelte: `__${type}` }]),
)

function join(list: string, selector: string): string {
  try {
    apply(matches, document.documentElement, [selector])
  } catch {
    return list
  }
  return list ? `${list},${selector}` : selector
}

/** A delegating listener usually names its items: `event.target.closest('.item')`. */
function selectorsIn(source: string): string {
  const pattern = /\.(closest|matches|classList\.contains)\(\s*(["'`])(.{1,100}?)\2\s*\)/g
  let list = ''
  for (let found = pattern.exec(source); found; found = pattern.exec(source)) {
    list = join(list, `${found[1] === 'classList.contains' ? '.' : ''}${found[3]}`)
  }
  return list
}

/** React marks a node that has onClick with an empty `onclick`. Solid and Svelte keep handlers under names of their own. */
function handlerOf(target: Node, type: string): unknown {
  const names = HANDLER_NAMES[type]
  return names && (get(target, names.standard) ?? get(target, names.solid) ?? get(target, names.svelte))
}

function sourceText(listener: unknown): string {
  if (typeof listener === 'function') return apply(sourceOf, listener, [])
  return typeof listener === 'string' ? listener : ''
}

/** Chrome gives extensions no quick way to ask for an element's listeners, so they are noted as they are added. */
export class Listeners {
  readonly #hooks: Hooks
  readonly #added = new WeakMap<object, Record<string, unknown[] | undefined>>()
  #known = new WeakMap<EventTarget, Listening>()
  readonly #onQuestion = (event: Event): void => this.#answerListeners(event)

  constructor(hooks: Hooks) {
    this.#hooks = hooks
  }

  watch(): void {
    const hooks = this.#hooks
    hooks.on('listeners', this.#onQuestion)
    hooks.on('scrolling', (event) => this.#answerScrolling(event))
    answerEditors(hooks)
    // Listeners from before this script ran. The debugger found them, and knows each only by its source text.
    hooks.on('earlier', (event) => {
      const { target, listeners } = (event as CustomEvent<EarlierListeners>).detail
      for (const { type, source } of listeners) this.#noteListener(target, type, source || 'unknown', true)
    })
    hooks.on('forget', (event) => {
      this.#known = new WeakMap()
      event.preventDefault()
    })
    hooks.around(Element.prototype, 'attachShadow', (attach) => {
      const root = attach()
      this.#watchRoot(root)
      return root
    })
    const { prototype } = EventTarget
    hooks.before(prototype, 'addEventListener', (args, self) => this.#noteListener(self, args[0], args[1], true))
    hooks.before(prototype, 'removeEventListener', (args, self) => this.#noteListener(self, args[0], args[1], false))
  }

  /** An event that reaches the window does not tell which element of a closed shadow root it came from. */
  #watchRoot(root: unknown): void {
    if (root instanceof ShadowRoot) this.#hooks.on('inner-listeners', this.#onQuestion, root)
  }

  #noteListener(target: unknown, type: unknown, listener: unknown, isAdded: boolean): undefined {
    if (typeof target !== 'object' || !target || typeof type !== 'string' || !listener) return
    const listeners = this.#added.get(target) ?? create(null)
    const [before, now]: [unknown[], unknown[]] = [listeners[type] ?? [], []]
    this.#added.set(target, listeners)
    listeners[type] = now
    if (!PRESS_TYPES[type]) return
    if (target instanceof Node) this.#watchRoot(apply(getRootNode, target, []))
    for (let index = 0; index < before.length; index++) if (before[index] !== listener) now[now.length] = before[index]
    if (isAdded && now.length < NOTED_LISTENERS) now[now.length] = listener
  }

  /** For each listener of one type, the selector of the items that it serves, or '' if it serves the target itself. */
  #itemsServed(target: Node, type: string): string[] {
    const served: string[] = []
    const bound = (window as { jQuery?: JQuery }).jQuery?._data?.(target, 'events')?.[type] ?? []
    for (let index = 0; index < bound.length; index++) served[served.length] = bound[index]?.selector ?? ''
    const noted = this.#added.get(target)?.[type] ?? []
    for (let index = -1; index < noted.length; index++) {
      const listener = index < 0 ? handlerOf(target, type) : noted[index]
      const source = sourceText(listener)
      if (!listener || (bound.length > 0 && JQUERY_DISPATCHER.test(source))) continue
      const named = selectorsIn(source)
      if (named) served[served.length] = named
      // A selector that matches nothing inside is only a check that the listener makes.
      if (!named || !(target instanceof Element && target.querySelector(named))) served[served.length] = ''
    }
    return served
  }

  #examine(target: Node, inherited: string): Listening {
    const result = { own: false, selectors: '', inherited }
    if (ownKeys(this.#added.get(target) ?? {}).length > FRAMEWORK_ROOT_EVENTS) return result
    for (let type = 0; type < PRESS_EVENTS.length; type++) {
      if (!this.#added.has(target) && !handlerOf(target, PRESS_EVENTS[type] ?? '')) continue
      const served = this.#itemsServed(target, PRESS_EVENTS[type] ?? '')
      for (let index = 0; index < served.length; index++) {
        const items = served[index]
        if (items) result.selectors = join(result.selectors, items)
        else result.own = true
      }
    }
    return result
  }

  #listening(path: EventTarget[]): Listening | undefined {
    let first = 0
    while (first < path.length && !this.#known.has(path[first] as EventTarget)) first++
    let above = this.#known.get(path[first] as EventTarget)
    for (let index = first - 1; index >= 0; index--) {
      const target = path[index]
      if (!(target instanceof Node)) continue
      const inherited = above?.selectors ? join(above.inherited, above.selectors) : (above?.inherited ?? '')
      above = this.#examine(target, inherited)
      this.#known.set(target, above)
    }
    return above
  }

  #answerScrolling(event: Event): void {
    const follows = (target: EventTarget | undefined): unknown =>
      target && (this.#added.get(target)?.scroll ?? get(target, 'onscroll'))
    const scroller = event.composedPath()[0]
    const isFollowed =
      scroller === document.documentElement ? (follows(window) ?? follows(document)) : follows(scroller)
    if (isFollowed) this.#hooks.tell('reply', '')
  }

  #answerListeners(event: Event): void {
    try {
      const path = event.composedPath()
      const found = this.#listening(path)
      if (found?.own) this.#hooks.tell('answer', 'own')
      else if (found?.inherited && apply(matches, path[0], [found.inherited])) this.#hooks.tell('answer', 'delegated')
    } catch {
      // A page that broke its built-ins gets no help from listeners, and no error of ours in its console.
    }
  }
}
