import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  closest,
  contains,
  descendants,
  drawnNodes,
  hasMoreElementsThan,
  lineage,
  matches,
  nextElement,
  previousElement,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memo } from '../dom/memo.ts'
import { editorOf } from './code-editors.ts'
import { ariaRole, declaredRole } from './roles.ts'

// Finds the record that a control belongs to: a table row, a list item, or one of several like cards.

export const ROW_DEPTH: number = 8
const ROW_CELLS = 24
const NEIGHBOURS = 30
/** Pickers that draw their value as text beside their input. */
const PICKERS =
  '.ant-select, .MuiAutocomplete-root, .el-select, .v-select, .ng-select, :has(> [id^=react-select][id$=live-region])'
const KEY_ATTRIBUTES = ['data-id', 'data-key', 'data-row-id', 'data-row-key', 'row-id']

export function isSemanticRow(element: Element): boolean {
  return /^(tr|li|article)$/.test(tagOf(element)) || /^(row|listitem|article|treeitem)$/.test(ariaRole(element))
}

function looks(element: Element): string {
  const labels = ['aria-label', 'title', 'type', 'placeholder'].map((name) => attribute(element, name))
  return `${labels.join()}${rawText(element).slice(0, 100).trim()}`
}

/** Any repeated block is a row, if its neighbour has the same control. */
function repeatsControl(block: Element, control: Element): boolean {
  return [previousElement(block), nextElement(block)].some(
    (sibling) =>
      sibling &&
      tagOf(sibling) === tagOf(block) &&
      !hasMoreElementsThan(sibling, 200) &&
      descendants(sibling, CSS.escape(tagOf(control))).some((other) => looks(other) === looks(control)),
  )
}

export const rowOf = memo((element: Element): Element | undefined => {
  let depth = 0
  // The words in a code editor are its value, and no row's.
  const whole = editorOf(element)
  for (const block of lineage(whole)) {
    if (++depth > ROW_DEPTH || block === document.body) return undefined
    if (block === whole) continue
    const isRow = isSemanticRow(block) || rowKeyOf(block) !== '' || repeatsControl(block, element)
    if (isRow && (cellsOf(block).length > 0 || leadingField(block, element)))
      return hasMoreElementsThan(block, 300) ? undefined : block
  }
  return undefined
})

export function rowKeyOf(row: Element): string {
  return KEY_ATTRIBUTES.map((name) => attribute(row, name) ?? '').join('')
}

/** The row's own words. Buttons and fields are left out: their labels and values change without the record changing. */
export const cellsOf = memo((row: Element): string[] => {
  const cells: string[] = []
  // In this order, because matching a table against PICKERS goes through all of its rows.
  if (contains(row, '[role=combobox]') && closest(row, (at) => matches(at, PICKERS))) return cells
  const isOwn = (element: Element): boolean =>
    (declaredRole(element) ?? 'link') === 'link' &&
    !/^(script|style)$/.test(tagOf(element)) &&
    !matches(element, PICKERS)
  for (const node of drawnNodes(row, isOwn)) {
    const text = node instanceof Text ? foldSpace(node.data.slice(0, 200)) : ''
    if (text && cells.push(text) >= ROW_CELLS) break
  }
  return cells
})

/** In a list of editable records, the field whose value says which record the control acts on. */
export function leadingField(row: Element, control: Element): HTMLInputElement | undefined {
  if (isFormField(control) || hasMoreElementsThan(row, 300) || !repeatsControl(row, control)) return undefined
  const inputs = descendants(row, 'input').filter((input) => input instanceof HTMLInputElement)
  return inputs.find((input) => !/^(hidden|checkbox|radio|button|submit)$/.test(input.type))
}

export function* neighboursOf(row: Element, most: number = NEIGHBOURS): Generator<Element, void> {
  for (const step of [previousElement, nextElement]) {
    let sibling = step(row)
    for (let count = 0; sibling && count < most; count++, sibling = step(sibling)) yield sibling
  }
}
