import type { List, Undrawn } from '../sightings.ts'
import { isHit } from './reach.ts'
import { drawnNodes, htmlOf, is, isElement, isInside, parentOf, textsIn } from './tree.ts'

type Evidence = Pick<Undrawn, 'evidence' | 'isCertain' | 'isLongValue'>

const LEAST_GAP = 100
/** An editor may leave one screen empty below its text. An empty stretch of this many is more than that. */
const CERTAIN_SCREENS = 1.5
const LEAST_ROWS = 3
const LONG_VALUE = 200

function declaredCount(element: Element): Evidence | undefined {
  const rows = Number(element.getAttribute('aria-rowcount'))
  const size = Number(element.firstElementChild?.getAttribute('aria-setsize'))
  if (!rows && !size) return undefined
  const [declared, drawn] = rows
    ? [rows, element.querySelectorAll('tr, [role=row]').length]
    : [size, element.children.length]
  if (declared > 0 && declared <= drawn) return undefined
  // Some grids count a header that they draw elsewhere.
  return { evidence: `it declares ${declared} rows and draws ${drawn}`, isCertain: declared > drawn + 1 }
}

/** The longest stretch of a scroller in which nothing is drawn. */
function emptyStretch(scroller: Element): number {
  const range = scroller.ownerDocument.createRange()
  const origin = scroller.getBoundingClientRect().top - scroller.scrollTop
  const boxes = drawnNodes(scroller).flatMap((node) => {
    if (isElement(node))
      return node.matches('img, svg, canvas, video, iframe, input, textarea, select, br')
        ? node.getBoundingClientRect()
        : []
    range.selectNode(node)
    return range.getBoundingClientRect()
  })
  if (boxes.length < LEAST_ROWS) return 0
  let [reached, longest] = [0, 0]
  for (const { top, bottom } of boxes.toSorted((one, other) => one.top - other.top)) {
    longest = Math.max(longest, top - origin - reached)
    reached = Math.max(reached, bottom - origin)
  }
  return Math.max(longest, scroller.scrollHeight - reached)
}

function emptySpace(element: Element): Evidence | undefined {
  // Monaco and Ace draw their own scroll bars, and CodeMirror marks where it leaves lines out.
  if (element.matches('.cm-content') && element.querySelector('.cm-gap'))
    return { evidence: 'CodeMirror has left lines out', isCertain: true }
  if (element.matches('.ace_editor')) {
    const bar = element.querySelector('.ace_scrollbar-v')
    const screens = bar?.clientHeight ? bar.scrollHeight / bar.clientHeight : 0
    return screens > 1 ? { evidence: 'Ace draws only one screen', isCertain: screens > CERTAIN_SCREENS + 1 } : undefined
  }
  const monaco = element.matches('.view-lines') ? element.closest('.monaco-editor') : null
  const screen = (monaco ?? element).clientHeight
  if (screen === 0 || element.scrollHeight <= screen + LEAST_GAP) return undefined
  if (!monaco && !/auto|scroll/.test(getComputedStyle(element).overflowY)) return undefined
  const gap = Math.round(emptyStretch(element))
  const evidence = `${gap} of its ${element.scrollHeight} pixels are empty, and it shows ${screen} at a time`
  return gap > LEAST_GAP ? { evidence, isCertain: gap > Math.max(screen, LEAST_GAP * 3) * CERTAIN_SCREENS } : undefined
}

function longValue(element: Element): Evidence | undefined {
  const isEditor = element.matches('[contenteditable=true], [contenteditable=""], .view-lines, .ace_content')
  const text = is(element, 'textarea') || is(element, 'input') ? element.value : isEditor ? element.textContent : ''
  if (!text || text.length < LONG_VALUE) return undefined
  return { evidence: `it holds ${text.length} characters`, isCertain: false, isLongValue: true }
}

export function findUndrawn(held: Element | undefined): Undrawn[] {
  // A field of an editor's search box has a value of its own.
  const isSearch = held?.closest('.cm-panel, .find-widget, .ace_search')
  const editor = isSearch ? held : (held?.closest('.cm-editor, .CodeMirror, .monaco-editor, .ace_editor') ?? held)
  return (document.body ? drawnNodes(document.body) : []).filter(isElement).flatMap((element) => {
    const found = declaredCount(element) ?? emptySpace(element) ?? longValue(element)
    if (!found) return []
    const isHeld = editor !== undefined && isInside(element, editor)
    return { ...found, isOnScreen: isHit(element), isHeld, html: htmlOf(element) }
  })
}

function pathTo(element: Element): string {
  const parent = parentOf(element)
  return parent ? `${pathTo(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ':root'
}

/** The lists and tables of the top document that are on screen. */
export function findLists(): Element[] {
  const lists = document.querySelectorAll('table, ul, ol, [role=grid], [role=table], [role=list], [role=tree]')
  return [...lists].filter((list) => isHit(list) && textsIn(list).length >= LEAST_ROWS)
}

export function describeList(list: Element): List {
  return { selector: pathTo(list), texts: textsIn(list), html: htmlOf(list) }
}
