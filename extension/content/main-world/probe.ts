import { guardClipboard } from './clipboard.ts'
import { guardFilePickers } from './file-pickers.ts'
import { Hooks } from './hooks.ts'
import { Listeners } from './listeners.ts'
import { guardPrinting, guardPrompts } from './prompts.ts'
import { Turn } from './turn.ts'
import { watchWork } from './work.ts'

// Runs in the page's own world, where listeners can be seen and window.open can be replaced. The debugger wraps it in
// a function that supplies the name below. It talks to the content script through events of a random name, and
// leans on as few built-ins as it can, because the page may have replaced them.

declare const CHANNEL: string

const { apply } = Reflect

/** Lets the content script refuse new windows. */
function guardWindows(hooks: Hooks, turn: Turn): void {
  hooks.around(window, 'open', (call, args) => {
    if (!hooks.tell('open', `${args[1] ?? ''}\n${args[0] ?? ''}`)) return null
    // Any feature but these two asks for a window of its own, in front of the user and outside the group.
    if (args[2] && !hooks.tell('ownWindow', ''))
      args[2] = `${`${args[2]}`.match(/\bno(opener|referrer)\b[^,]*/gi) ?? ''}`
    const opened = call() as Window | null
    try {
      // A page often writes into a new window and prints it at once, long before a debugger is on that.
      if (opened && opened.top === opened && opened !== window.top) guardPrinting(hooks, turn, opened)
    } catch {
      // The name was that of another origin's window.
    }
    return opened
  })
  // Neither of these sends an event that the content script could cancel.
  hooks.before(HTMLFormElement.prototype, 'submit', (_args, form) => {
    hooks.tellAbout('submitting', form as EventTarget)
    const setting = (name: string): string => apply(Element.prototype.getAttribute, form, [name]) ?? ''
    return hooks.tell('open', `${setting('target') || '_self'}\n${setting('action')}`)
      ? undefined
      : { instead: undefined }
  })
  hooks.before(HTMLElement.prototype, 'click', (_args, link) => {
    if (!(link instanceof HTMLAnchorElement) || link.isConnected || link.hasAttribute('download')) return undefined
    return hooks.tell('link', `${link.target || '_self'}\n${link.href}`) ? undefined : { instead: undefined }
  })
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
  const turn = new Turn(hooks)
  guardWindows(hooks, turn)
  guardPrompts(hooks, turn)
  guardClipboard(hooks, turn)
  guardFilePickers(hooks, turn)
  // Unlike the window, the visual viewport keeps its listeners through document.open().
  if (window.visualViewport) hooks.on('release', () => hooks.release(), window.visualViewport)
}

// The debugger runs this again each time it attaches. An earlier copy answers by cancelling the event.
const hooks = new Hooks(CHANNEL)
if (hooks.tell('forget', '')) install(hooks)
