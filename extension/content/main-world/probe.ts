import { Hooks } from './hooks.ts'
import { Listeners } from './listeners.ts'
import { watchWork } from './work.ts'

// Runs in the page's own world, where listeners can be seen and window.open can be replaced. The debugger wraps it in
// a function that supplies the name below. It talks to the content script through events of a random name, and
// leans on as few built-ins as it can, because the page may have replaced them.

declare const CHANNEL: string

const { apply } = Reflect

/** Lets the content script refuse new windows and the use of the clipboard. */
function guardWaysOut(hooks: Hooks): void {
  hooks.before(window, 'open', (args) => {
    if (!hooks.tell('open', `${args[1] ?? ''}\n${args[0] ?? ''}`)) return { instead: null }
    // Any feature but these two asks for a window of its own, in front of the user and outside the group.
    if (args[2] && !hooks.tell('ownWindow', ''))
      args[2] = `${`${args[2]}`.match(/\bno(opener|referrer)\b[^,]*/gi) ?? ''}`
    return undefined
  })
  // Neither of these sends an event that the content script could cancel.
  hooks.before(HTMLFormElement.prototype, 'submit', (_args, form) => {
    const setting = (name: string): string => apply(Element.prototype.getAttribute, form, [name]) ?? ''
    return hooks.tell('open', `${setting('target') || '_self'}\n${setting('action')}`)
      ? undefined
      : { instead: undefined }
  })
  hooks.before(HTMLElement.prototype, 'click', (_args, link) => {
    if (!(link instanceof HTMLAnchorElement) || link.isConnected || link.hasAttribute('download')) return undefined
    return hooks.tell('open', `${link.target || '_self'}\n${link.href}`) ? undefined : { instead: undefined }
  })
  hooks.before(Document.prototype, 'execCommand', (args) =>
    /^(copy|cut|paste)$/i.test(`${args[0]}`) && !hooks.tell('clipboard', '') ? { instead: false } : undefined,
  )
  const clipboardCalls = ['write', 'writeText', 'read', 'readText'] as const
  for (let index = 0; index < clipboardCalls.length; index++) {
    hooks.before(window.Clipboard?.prototype, clipboardCalls[index] ?? 'write', (args) =>
      hooks.tell('clipboard', typeof args[0] === 'string' ? args[0] : '')
        ? undefined
        : { instead: Promise.reject(new DOMException('The clipboard is not available.', 'NotAllowedError')) },
    )
  }
}

function install(hooks: Hooks): void {
  watchWork(hooks)
  new Listeners(hooks).watch()
  // Cancelling says, once, that the document was under way before this script ran.
  let isLate = document.documentElement !== null
  hooks.on('late', (event) => {
    if (isLate) event.preventDefault()
    isLate = false
  })
  guardWaysOut(hooks)
  // Unlike the window, the visual viewport keeps its listeners through document.open().
  if (window.visualViewport) hooks.on('release', () => hooks.release(), window.visualViewport)
}

// The debugger runs this again each time it attaches. An earlier copy answers by cancelling the event.
const hooks = new Hooks(CHANNEL)
if (hooks.tell('forget', '')) install(hooks)
