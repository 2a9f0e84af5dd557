import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  CELLS,
  closest,
  contains,
  descendants,
  drawnNodes,
  drawnParent,
  hasMoreElementsThan,
  lineage,
  matches,
  nextElement,
  previousElement,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { drawsItsText } from '../dom/text.ts'
import { hidesItself, isVisible } from '../dom/visibility.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { isCodeEditor, isGutter } from './code-editors.ts'
import type { SemanticsContext } from './context.ts'
import { ariaRole, declaredRole } from './roles.ts'
import { isSemanticRow } from './rows.ts'

// The words around a control that a person would take for its label.

const LABEL_CHARS = 60
const LEVELS = 5
const ROW_NODES = 200
const GROUP_ELEMENTS = 80
const HEADER_ROWS = 4
const CONTROLS = 'input:not([type=hidden]), select, textarea, button, [contenteditable], [role=combobox], [role=button]'
const WORDY = /[\p{L}\p{N}]/u

function textOf(page: SemanticsContext, node: Node): string {
  if (node instanceof Element) return shortText(page, node, LABEL_CHARS)
  const parent = drawnParent(node)
  return node instanceof Text && parent && drawsItsText(parent) ? foldSpace(maskedData(page, node)) : ''
}

/** Whether the rows next to this one have the same words, which then say nothing about its record. */
function isInEveryRow(row: Element, text: string): boolean {
  const neighbours = [previousElement(row), nextElement(row)].flatMap((other) =>
    other && tagOf(other) === tagOf(row) && contains(other, `${CONTROLS}, [role]`) && !contains(other, 'th + th')
      ? other
      : [],
  )
  return neighbours.length > 0 && neighbours.every((other) => rawText(other).includes(text))
}

/** Something to click that each row has, such as "Edit". */
function isRowAction(page: SemanticsContext, node: Node, text: string): boolean {
  if (!(node instanceof Element) || tagOf(node) === 'label') return false
  const invites = (part: Element): boolean =>
    tagOf(part) === 'a' || styleOf(part).cursor === 'pointer' || page.probe.listenerOn(part) !== 'none'
  const row = closest(node, isSemanticRow) ?? drawnParent(node)
  return row !== null && isInEveryRow(row, text) && [node, ...descendants(node, '*').slice(0, 5)].some(invites)
}

/** The nearest short text on one side, within the control's cell or row, unless another control stands in between. */
export function textBeside(
  page: SemanticsContext,
  element: Element,
  step: (node: Node) => Node | null,
  within: 'cell' | 'row' = 'row',
): string {
  let from: Element | null = element
  for (let level = 0; from && from !== document.body && level < LEVELS; level++, from = drawnParent(from)) {
    if (level > 0 && (isSemanticRow(from) || (within === 'cell' && matches(from, CELLS)))) return ''
    // What lies beside an editor's search box is the code.
    if (isCodeEditor(drawnParent(from) ?? from)) return ''
    for (let node = step(from); node; node = step(node)) {
      if (node instanceof Element && (hidesItself(node) || isGutter(node))) continue
      if (node instanceof Element && (declaredRole(node) || contains(node, CONTROLS))) return ''
      if (node instanceof HTMLLabelElement && node.control && node.control !== element) return ''
      if (node instanceof Element && (matches(node, 'footer, nav') || (level > 0 && descendants(node, 'a').length > 1)))
        return ''
      if (node instanceof HTMLHeadingElement && level > 0) return ''
      // A picker draws its current choice or placeholder beside its input.
      if (node instanceof Element && /value|placeholder/i.test(attribute(node, 'class') ?? '')) continue
      const text = textOf(page, node)
      if (!WORDY.test(text) || isRowAction(page, node, text)) continue
      return text.length <= LABEL_CHARS ? text.replace(/\s*:$/, '') : ''
    }
  }
  return ''
}

/** A widget that stands in for a hidden field leaves that field's label where it was. */
export function inheritedLabel(page: SemanticsContext, field: Element): string {
  for (const group of [...lineage(field)].slice(1, LEVELS + 2)) {
    if (group === document.body || hasMoreElementsThan(group, GROUP_ELEMENTS)) break
    const fields = descendants(group, 'input, select, textarea, [contenteditable]')
    if (fields.some((other) => other !== field && isVisible(other))) break
    const [label, second] = descendants(group, 'label[for]')
    if (!(label instanceof HTMLLabelElement)) continue
    const isOrphan = !second && label.control !== null && fields.includes(label.control) && isVisible(label)
    return isOrphan ? shortText(page, label, LABEL_CHARS).replace(/\s*:$/, '') : ''
  }
  return ''
}

/** A diagram draws a node's label over its shape, as a sibling. */
export function textOver(page: SemanticsContext, shape: Element): string {
  const group = shape instanceof SVGGeometryElement ? drawnParent(shape) : null
  if (!group || hasMoreElementsThan(group, GROUP_ELEMENTS)) return ''
  const { left, right, top, bottom } = boxOf(shape)
  const isOver = (label: Element): boolean => {
    const { x, y, width, height } = boxOf(label)
    return left < x + width / 2 && x + width / 2 < right && top < y + height / 2 && y + height / 2 < bottom
  }
  const labels = descendants(group, 'text').filter((label) => isOver(label) && isVisible(label))
  return labels.map((label) => shortText(page, label, LABEL_CHARS)).join(' ')
}

/** The first words in the control's row that set it apart from the rows next to it. */
export function recordName(page: SemanticsContext, element: Element): string {
  const row = closest(element, (at) => at !== element && isSemanticRow(at))
  // In a row of headers, the first words are another column's.
  if (!row || closest(element, (at) => matches(at, 'thead, [role=columnheader]')) || contains(row, 'th + th')) return ''
  let scanned = 0
  for (const node of drawnNodes(row, (inner) => !hidesItself(inner) && (declaredRole(inner) ?? 'link') === 'link')) {
    if (++scanned > ROW_NODES) break
    const text = node instanceof Text ? textOf(page, node) : ''
    if (WORDY.test(text) && !isInEveryRow(row, text)) return page.redactor.clip(text, LABEL_CHARS)
  }
  return ''
}

/** The lowest header that is drawn above the control's cell. Spans make its place in the row no guide. */
export function columnHeader(page: SemanticsContext, element: Element): string {
  const cell = closest(element, (at) => matches(at, CELLS))
  const table = cell && closest(cell, (at) => tagOf(at) === 'table' || /^(table|grid|treegrid)$/.test(ariaRole(at)))
  if (!cell || !table) return ''
  const { left, right, top } = boxOf(cell)
  const isAbove = (header: Element): boolean => {
    const box = boxOf(header)
    return box.left <= (left + right) / 2 && (left + right) / 2 < box.right && box.top < top
  }
  const headers =
    table instanceof HTMLTableElement
      ? Array.from({ length: HEADER_ROWS }, (_, index) => table.rows.item(index)).flatMap((row, index) =>
          row && (index === 0 || !contains(row, 'td')) ? descendants(row, 'th:not([scope=row])') : [],
        )
      : descendants(table, 'thead th, [role=columnheader]')
  const header = headers.findLast(isAbove)
  return header ? shortText(page, header, LABEL_CHARS) : ''
}
