// Runs in the page's own world, where listeners can be seen and window.open can be replaced. The debugger wraps it in
// a function that supplies the name below. It talks to the content script through events of a random name, and
// leans on as few built-ins as it can, because the page may have replaced them.

declare const CHANNEL: string

type JQuery = { _data?(target: EventTarget, key: 'events'): Record<string, { selector?: string }[]> | undefined }
type EarlierListeners = { target: EventTarget; listeners: { type: string; source?: string }[] }
type Listening = { own: boolean; selectors: string; inherited: string }

const PRESS_EVENTS = ['click', 'mousedown', 'pointerdown', 'mouseup', 'pointerup', 'dblclick']
/** A framework's root listens for everything, which says nothing about what is clickable. */
const FRAMEWORK_ROOT_EVENTS = 25
const NOTED_LISTENERS = 30
const QUICK_POLL_MS = 100
const JQUERY_DISPATCHER = /\.event\.dispatch\b/
const PRESS_TYPES: Record<string, true | undefined> = {
  click: true,
  mousedown: true,
  pointerdown: true,
  mouseup: true,
  pointerup: true,
  dblclick: true,
}
const INPUT_TYPES: Record<string, true | undefined> = {
  ...PRESS_TYPES,
  keydown: true,
  keyup: true,
  input: true,
  change: true,
  submit: true,
  drop: true,
}
const { create } = Object
const { dispatchEvent: dispatch, addEventListener: listen } = EventTarget.prototype
const { matches } = Element.prototype
const { getRootNode } = Node.prototype
const Message = CustomEvent
const { apply, get, ownKeys } = Reflect
const sourceOf = Function.prototype.toString
let known = new WeakMap<EventTarget, Listening>()

/** Chrome gives extensions no quick way to ask for an element's listeners, so they are noted as they are added. */
const added = new WeakMap<object, Record<string, unknown[] | undefined>>()

function noteListener(target: unknown, type: unknown, listener: unknown, isAdded: boolean): undefined {
  if (typeof target !== 'object' || !target || typeof type !== 'string' || !listener) return
  const listeners = added.get(target) ?? create(null)
  const [before, now]: [unknown[], unknown[]] = [listeners[type] ?? [], []]
  added.set(target, listeners)
  listeners[type] = now
  if (!PRESS_TYPES[type]) return
  if (target instanceof Node) watchRoot(apply(getRootNode, target, []))
  for (let index = 0; index < before.length; index++) if (before[index] !== listener) now[now.length] = before[index]
  if (isAdded && now.length < NOTED_LISTENERS) now[now.length] = listener
}

/** Listeners from before this script ran. The debugger found them, and knows each only by its source text. */
function noteEarlierListeners(event: Event): void {
  const { target, listeners } = (event as CustomEvent<EarlierListeners>).detail
  for (const { type, source } of listeners) noteListener(target, type, source || 'unknown', true)
}

/** An event that reaches the window does not tell which element of a closed shadow root it came from. */
function watchRoot(root: unknown): void {
  if (root instanceof ShadowRoot) apply(listen, root, [`${CHANNEL}:inner-listeners`, answerListeners, true])
}

function tell(topic: string, detail: string): boolean {
  return apply(dispatch, window, [new Message(`${CHANNEL}:${topic}`, { detail, cancelable: true })])
}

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
  return get(target, `on${type}`) ?? get(target, `$$${type}`) ?? get(target, `__${type}`)
}

function sourceText(listener: unknown): string {
  if (typeof listener === 'function') return apply(sourceOf, listener, [])
  return typeof listener === 'string' ? listener : ''
}

/** For each listener of one type, the selector of the items that it serves, or '' if it serves the target itself. */
function itemsServed(target: Node, type: string): string[] {
  const served: string[] = []
  const bound = (window as { jQuery?: JQuery }).jQuery?._data?.(target, 'events')?.[type] ?? []
  for (let index = 0; index < bound.length; index++) served[served.length] = bound[index]?.selector ?? ''
  const noted = added.get(target)?.[type] ?? []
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

function examine(target: Node, inherited: string): Listening {
  const result = { own: false, selectors: '', inherited }
  if (ownKeys(added.get(target) ?? {}).length > FRAMEWORK_ROOT_EVENTS) return result
  for (let type = 0; type < PRESS_EVENTS.length; type++) {
    if (!added.has(target) && !handlerOf(target, PRESS_EVENTS[type] ?? '')) continue
    const served = itemsServed(target, PRESS_EVENTS[type] ?? '')
    for (let index = 0; index < served.length; index++) {
      const items = served[index]
      if (items) result.selectors = join(result.selectors, items)
      else result.own = true
    }
  }
  return result
}

function listening(path: EventTarget[]): Listening | undefined {
  let first = 0
  while (first < path.length && !known.has(path[first] as EventTarget)) first++
  let above = known.get(path[first] as EventTarget)
  for (let index = first - 1; index >= 0; index--) {
    const target = path[index]
    if (!(target instanceof Node)) continue
    const inherited = above?.selectors ? join(above.inherited, above.selectors) : (above?.inherited ?? '')
    above = examine(target, inherited)
    known.set(target, above)
  }
  return above
}

function answerListeners(event: Event): void {
  try {
    const path = event.composedPath()
    const found = listening(path)
    if (found?.own) tell('answer', 'own')
    else if (found?.inherited && apply(matches, path[0], [found.inherited])) tell('answer', 'delegated')
  } catch {
    // A page that broke its built-ins gets no help from listeners, and no error of ours in its console.
  }
}

function replace<Owner extends object>(
  owner: Owner | undefined,
  name: keyof Owner,
  refusal: (args: unknown[], self: unknown) => { instead: unknown } | undefined,
): void {
  const original = owner?.[name]
  if (!owner || typeof original !== 'function') return
  owner[name] = new Proxy(original, {
    apply: (target, self, args): unknown => {
      const refused = refusal(args, self)
      return refused ? refused.instead : apply(target, self, args)
    },
  })
}

function addressIn(resource: unknown): string {
  if (typeof resource === 'string') return resource
  return `${(resource as Request | undefined)?.url ?? (resource as URL | undefined)?.href ?? ''}`
}

function on(topic: string, listener: (event: Event) => void): void {
  apply(listen, window, [`${CHANNEL}:${topic}`, listener, true])
}

/** Cancelling `idle` says that the page has put nothing off since it was last asked. */
function watchDeferring(): void {
  // A page that ran before us may hold the functions unwrapped.
  let isUnknown = document.documentElement !== null
  let hasDeferred = false
  const note = (): undefined => {
    hasDeferred = true
  }
  replace(window, 'requestAnimationFrame', () => {
    if (INPUT_TYPES[window.event?.type ?? '']) tell('frame', '')
    return note()
  })
  replace(window, 'requestIdleCallback', note)
  replace(window.Worker?.prototype, 'postMessage', note)
  replace(IDBDatabase.prototype, 'transaction', note)
  for (const step of ['back', 'forward', 'go'] as const) replace(History.prototype, step, note)
  replace(window, 'setInterval', (args) => {
    isUnknown ||= !(typeof args[1] === 'number' && args[1] > QUICK_POLL_MS)
    return undefined
  })
  replace(window, 'setTimeout', (args) => {
    if (typeof args[1] === 'number' && INPUT_TYPES[window.event?.type ?? '']) tell('timer', `${args[1]}`)
    return note()
  })
  on('idle', (event) => {
    if (!isUnknown && !hasDeferred) event.preventDefault()
    hasDeferred = false
  })
}

function install(): void {
  watchDeferring()
  on('listeners', answerListeners)
  on('earlier', noteEarlierListeners)
  // Cancelling says, once, that the document was under way before this script ran.
  let isLate = document.documentElement !== null
  on('late', (event) => {
    if (isLate) event.preventDefault()
    isLate = false
  })
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (attach, host, args): ShadowRoot => {
      const root = apply(attach, host, args)
      watchRoot(root)
      return root
    },
  })
  on('forget', (event) => {
    known = new WeakMap()
    event.preventDefault()
  })
  replace(EventTarget.prototype, 'addEventListener', (args, self) => noteListener(self, args[0], args[1], true))
  replace(EventTarget.prototype, 'removeEventListener', (args, self) => noteListener(self, args[0], args[1], false))
  replace(window, 'fetch', (args) => {
    const isBeacon = (args[1] as RequestInit | undefined)?.keepalive
    tell(isBeacon ? 'beacon' : 'request', addressIn(args[0]))
    return undefined
  })
  replace(XMLHttpRequest.prototype, 'open', (args) => void tell('request', addressIn(args[1])))
  replace(window, 'open', (args) => {
    if (!tell('open', `${args[1] ?? ''}\n${args[0] ?? ''}`)) return { instead: null }
    // Any feature but these two asks for a window of its own, in front of the user and outside the group.
    if (args[2] && !tell('ownWindow', '')) args[2] = `${`${args[2]}`.match(/\bno(opener|referrer)\b[^,]*/gi) ?? ''}`
    return undefined
  })
  // Neither of these sends an event that the content script could cancel.
  replace(HTMLFormElement.prototype, 'submit', (_args, form) => {
    const setting = (name: string): string => apply(Element.prototype.getAttribute, form, [name]) ?? ''
    return tell('open', `${setting('target') || '_self'}\n${setting('action')}`) ? undefined : { instead: undefined }
  })
  replace(HTMLElement.prototype, 'click', (_args, link) => {
    if (!(link instanceof HTMLAnchorElement) || link.isConnected || link.hasAttribute('download')) return undefined
    return tell('open', `${link.target || '_self'}\n${link.href}`) ? undefined : { instead: undefined }
  })
  replace(Document.prototype, 'execCommand', (args) =>
    /^(copy|cut|paste)$/i.test(`${args[0]}`) && !tell('clipboard', '') ? { instead: false } : undefined,
  )
  const clipboardCalls = ['write', 'writeText', 'read', 'readText'] as const
  for (let index = 0; index < clipboardCalls.length; index++) {
    replace(window.Clipboard?.prototype, clipboardCalls[index] ?? 'write', (args) =>
      tell('clipboard', typeof args[0] === 'string' ? args[0] : '')
        ? undefined
        : { instead: Promise.reject(new DOMException('The clipboard is not available.', 'NotAllowedError')) },
    )
  }
}

// The debugger runs this again each time it attaches. An earlier copy answers by cancelling the event.
if (tell('forget', '')) install()

export {}
