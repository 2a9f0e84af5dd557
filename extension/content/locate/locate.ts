import { ToolError } from '../../../protocol/errors.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  closest,
  descendants,
  drawnNodes,
  hasMoreElementsThan,
  isWithin,
  pageRoot,
  rawText,
  shadowOf,
  treesBelow,
} from '../dom/dom.ts'
import { blockerOf, hidesItself, isVisible } from '../dom/visibility.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import { roleOf } from '../semantics/clickables.ts'
import { isFileInput, isPresented } from '../semantics/controls.ts'
import { nameOf } from '../semantics/names.ts'
import { isSemanticRow, rowOf } from '../semantics/rows.ts'
import { undrawnWithin } from '../semantics/undrawn.ts'
import type { LocateContext } from './context.ts'
import { nearestNames, typesetAs } from './nearest-names.ts'
import { regionsMentioning, SMALL_PAGE_ELEMENTS } from './search.ts'

const CANDIDATES = 8
/** Among so many controls with one text, it is not worth asking which lie inside others. */
const MANY = 50

function shown(selector: string): string {
  return JSON.stringify(verbatim.clip(selector, 120))
}

/** Hidden file inputs and labelled checkboxes are still there to be used. */
export function isUsable(page: LocateContext, element: Element): boolean {
  return isFileInput(element) || isPresented(page, element)
}

function byCss(selector: string): Element[] {
  // A ">>>" inside a quoted attribute value is not a step.
  const steps = selector.split(/>>>(?=(?:[^"']|"[^"]*"|'[^']*')*$)/)
  try {
    // A step that no shadow root is reached for must be valid all the same.
    for (const step of steps) document.createDocumentFragment().querySelector(step)
    let found = descendants(document, steps[0] ?? '')
    for (const step of steps.slice(1)) {
      found = found.flatMap((host) => {
        const shadow = shadowOf(host)
        return shadow ? descendants(shadow, step) : []
      })
    }
    return found
  } catch {
    throw new ToolError(
      'INVALID_ARGUMENT',
      `${shown(selector)} is not valid CSS. A selector is a ref (e12), CSS, or text=Save.`,
    )
  }
}

/** The text that a `text=` selector asks for. */
function textIn(selector: string): string | undefined {
  const text = /^\s*text\s*=(.*)$/is.exec(selector)?.[1]
  return text && foldSpace(text)
}

/** Unless `needsAll`, the search of a large page ends once it has found many. */
function byText(page: LocateContext, wanted: string, needsAll: boolean): Element[] {
  const controls = new Set<Element>()
  const plain = new Set<Element>()
  const says = (element: Element): boolean =>
    !hasMoreElementsThan(element, 30) && shortText(page, element, wanted.length + 20) === wanted
  let nextCount = MANY
  for (const region of regionsMentioning(page, pageRoot(), wanted)) {
    if (!needsAll && controls.size > nextCount) {
      if ([...controls].filter((one) => isUsable(page, one)).length > MANY) break
      nextCount *= 2
    }
    for (const node of [region, ...drawnNodes(region, (element) => !hidesItself(element))]) {
      if (node instanceof Element && roleOf(page, node) && nameOf(page, node) === wanted) controls.add(node)
      if (node.parentElement && node instanceof Text && controls.has(node.parentElement)) continue
      const piece = node instanceof Text ? foldSpace(maskedData(page, node).slice(0, wanted.length * 2 + 1_000)) : ''
      if (!piece || !wanted.includes(piece)) continue
      const holder =
        closest(node, (element) => rawText(element).length >= wanted.length && says(element)) ??
        closest(node, () => true)
      if (!holder || !says(holder)) continue
      const control = closest(holder, (element) => roleOf(page, element) !== undefined)
      const labelled = closest(holder, (element) => element instanceof HTMLLabelElement)
      if (labelled instanceof HTMLLabelElement && labelled.control && nameOf(page, labelled.control) === wanted)
        controls.add(labelled.control)
      else if (control && says(control)) controls.add(control)
      else plain.add(holder)
    }
  }
  const usable = [...controls].filter((one) => isUsable(page, one))
  const innermost =
    usable.length > MANY
      ? usable
      : usable.filter((outer) => !usable.some((inner) => inner !== outer && isWithin(inner, outer)))
  return innermost.length > 0 ? innermost : plain.size > 0 ? [...plain] : [...controls]
}

/** Every match, hidden ones included. */
export function findAll(
  page: LocateContext,
  selector: string,
  purpose: 'act' | 'read' = 'act',
  needsAll: boolean = true,
): Element[] {
  const ref = refIn(selector)
  if (ref) return [page.refs.elementOf(ref, purpose)]
  const wanted = textIn(selector)
  if (wanted === undefined) return byCss(selector)
  const found = byText(page, wanted, needsAll)
  if (found.length > 0) return found
  const unquoted = /^(["'])(.+)\1$/.exec(wanted)?.[2]
  const meant = typesetAs(page, unquoted ?? wanted) ?? unquoted
  return meant ? byText(page, meant, needsAll) : []
}

function adviceOn(page: LocateContext, selector: string): string {
  const isCss = textIn(selector) === undefined && !selector.includes('>>>')
  if (isCss && !hasMoreElementsThan(pageRoot(), SMALL_PAGE_ELEMENTS)) {
    if ([...treesBelow(document)].some((tree) => tree.querySelector(selector)))
      return 'It matches inside a shadow root: use "host >>> inner", or a ref from inspect.'
    if (/^[\p{L}\d -]+$/u.test(selector) && byText(page, foldSpace(selector), false).length > 0)
      return 'It was read as CSS. To find those words, put text= before them.'
  }
  return `Inspect the page for a ref${window.length > 0 ? ', or pass frameId if it is in a frame' : ''}.`
}

function notFound(page: LocateContext, selector: string): ToolError {
  const wanted = textIn(selector)
  const names = wanted ? nearestNames(page, wanted).map((name) => page.redactor.quote(name)) : []
  const sentences = [
    `Nothing matches ${shown(selector)}.`,
    names.length > 0 && `Nearest: ${names.join(', ')}.`,
    undrawnWithin(page, pageRoot()).length > 0 && 'A list here draws only a part of itself: scroll it for the rest.',
    adviceOn(page, selector),
  ]
  return new ToolError('NOT_FOUND', sentences.filter(Boolean).join(' '))
}

/** Rows keep their actions out of sight until they are hovered. */
function notVisible(page: LocateContext, selector: string, hidden: Element[]): ToolError {
  const rows = hidden
    .slice(0, CANDIDATES)
    .flatMap((element) => closest(element, (at) => isSemanticRow(at) && isVisible(at)) ?? [])
  const [row] = rows
  const which = row && hidden.length === 1 ? `, ${page.redactor.quote(shortText(page, row, 60), 60)},` : ''
  const advice = row
    ? `Hover its row${which} first, or open whatever reveals it.`
    : 'Open or hover whatever reveals it first.'
  return new ToolError('NOT_VISIBLE', `${shown(selector)} matches only what is hidden. ${advice}`)
}

/** The links and buttons that have this text, shown or not. */
function hiddenByText(page: LocateContext, wanted: string): Element[] {
  return [...regionsMentioning(page, pageRoot(), wanted)]
    .flatMap((region) => descendants(region, 'a, button, [role=button], [role=menuitem]'))
    .filter((control) => foldSpace(rawText(control)) === wanted && !isVisible(control))
}

/** The one element that a selector means. */
export function findOne(page: LocateContext, selector: string): Element {
  const all = findAll(page, selector, 'act', false)
  if (all.length === 0) {
    const wanted = textIn(selector)
    const hidden = wanted ? hiddenByText(page, wanted) : []
    throw hidden.length > 0 ? notVisible(page, selector, hidden) : notFound(page, selector)
  }
  const usable: Element[] = []
  for (const element of all) if (usable.length <= CANDIDATES && isUsable(page, element)) usable.push(element)
  // With a modal dialog open, its "Close" is the only one that a person could mean.
  const reachable = usable.filter((element) => !blockerOf(element))
  const [only, second] = reachable.length === 1 && usable.length <= CANDIDATES ? reachable : usable
  if (!only) throw notVisible(page, selector, all)
  if (!second) return only
  const candidates = usable.slice(0, CANDIDATES).map((element) => {
    const control = page.refs.controlOf(element)
    const row = rowOf(element)
    return row ? { ...control, row: page.redactor.clip(shortText(page, row, 80), 80) } : control
  })
  const count = usable.length > CANDIDATES ? `more than ${CANDIDATES}` : usable.length
  throw new ToolError(
    'AMBIGUOUS_SELECTOR',
    `${shown(selector)} matches ${count} elements. Use the ref of the one you mean.`,
    { candidates },
  )
}
