import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  closest,
  drawnNodes,
  drawnParent,
  hasMoreElementsThan,
  matches,
  pageRoot,
  styleOf,
} from '../dom/dom.ts'
import { hidesItself, isDrawn, isOnScreen, isVisible } from '../dom/visibility.ts'

// How a page tells a person that there is more to come, or that all has been said.

/** Each element that has changed, and whether it is new. */
type Changed = ReadonlyMap<Element, boolean>

/** Where a page shows a passing message. Many toasts have no role, but say in their class what they are. */
export const LIVE_REGIONS: string =
  '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output, .toast, .snackbar, .notification, .flash'

const WALKED_NODES = 3_000
const WIDGET_ELEMENTS = 40
const WORK_CHARS = 60
const WORK_MARKS = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])'
const WORK_CLASSES = /(^|[\s_-])(spinner|spin|loading|loader|skeleton|throbber|busy)($|[\s_-])/i
const WORK_WORDS =
  /^(loading|saving|sending|searching|working|processing)\W*$|\b(please wait|one moment)\b|^\p{L}+ing\b.*(…|\.\.\.)$/iu
/** The end of a status line. Unlike the words above, it is news too. */
const BUSY_STATUS = /(^|[|:·–—-] ?)busy$/i
const TROUBLE = /fail|error|wrong|warning|too many|could not|cannot|unable|denied|\b(some|no)thing\b/i
/** In any language. On a command, the dots say that a dialog will follow. */
const TRAILING_OFF = /^(\S+ ){0,2}\S+ ?(…|\.\.\.)$/
const COMMANDS = 'a, button, label, li, td, option, [role^=menu], [role=option], [role=button]'
const NOTICE_CLASSES = /toast|snack|notif|notice|flash|alert/i

export function saysWork(text: string): boolean {
  return text.length <= WORK_CHARS && WORK_WORDS.test(text) && !TROUBLE.test(text)
}

function isSignOfWork(node: Node): boolean {
  if (node instanceof Element)
    return (matches(node, WORK_MARKS) || WORK_CLASSES.test(attribute(node, 'class') ?? '')) && isOnScreen(node)
  const text = node instanceof Text && node.length <= WORK_CHARS * 3 ? foldSpace(node.data) : ''
  const parent = text ? drawnParent(node) : null
  if (!parent) return false
  const isSign =
    saysWork(text) ||
    BUSY_STATUS.test(text) ||
    (TRAILING_OFF.test(text) && !TROUBLE.test(text) && !closest(parent, (above) => matches(above, COMMANDS)))
  return isSign && isOnScreen(parent)
}

function someDrawn(roots: Iterable<Element>, test: (node: Node) => boolean): boolean {
  let left = WALKED_NODES
  for (const root of roots) {
    if (!isDrawn(root)) continue
    if (test(root)) return true
    for (const node of drawnNodes(root, (element) => !hidesItself(element))) {
      if (--left < 0) return false
      if (test(node)) return true
    }
  }
  return false
}

function withoutPage(changed: Changed): Element[] {
  return [...changed.keys()].filter((element) => element !== pageRoot() && element !== document.documentElement)
}

/** In the elements that have changed, or else anywhere on screen. */
export function showsWork(changed?: Changed): boolean {
  if (!changed) return someDrawn([pageRoot()], isSignOfWork)
  // A class on a large part of the page says nothing of what was in it already.
  const isNews = (element: Element): boolean => changed.get(element) || !hasMoreElementsThan(element, WIDGET_ELEMENTS)
  // A button that its own press has disabled says so in any language.
  const isHeldUp = (element: Element): boolean => matches(element, 'button:disabled:hover, input:disabled:hover')
  return (
    [...changed.keys()].some((element) => isSignOfWork(element) || isHeldUp(element)) ||
    someDrawn(withoutPage(changed).filter(isNews), isSignOfWork)
  )
}

export function showsNotice(changed: Changed): boolean {
  const isNotice = (element: Element): boolean =>
    matches(element, LIVE_REGIONS) || NOTICE_CLASSES.test(`${attribute(element, 'class')} ${attribute(element, 'id')}`)
  const floats = (element: Element): boolean => styleOf(element).position === 'fixed' && boxOf(element).height < 150
  return withoutPage(changed).some(
    (element) => isVisible(element) && (floats(element) || closest(element, (at) => at !== pageRoot() && isNotice(at))),
  )
}
