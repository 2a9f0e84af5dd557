import { isInsideWord } from '../../../protocol/flows/pattern.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Locator } from '../../../protocol/trace.ts'
import {
  attribute,
  CELLS,
  childElements,
  closest,
  descendants,
  drawnNodes,
  drawnParent,
  hasMoreElementsThan,
  matches,
  ROWS,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memo } from '../dom/memo.ts'
import { hidesItself } from '../dom/visibility.ts'
import { maskedData } from '../secrets/masked-text.ts'
import type { SemanticsContext } from './context.ts'
import { ariaRole, declaredRole } from './roles.ts'
import { leadingField, neighboursOf, rowOf } from './rows.ts'

// What a row says, and which of that is its own.

const MOST_CELLS = 12
const NEIGHBOURS = { compared: 15, sampled: 3 }
const LARGEST_ROW = 300

/** The header over a table's cell, if the table is plain enough to tell. */
export function columnOf(node: Node): string | undefined {
  const cell = closest(node, (at) => matches(at, CELLS))
  const row = cell && drawnParent(cell)
  const table = row && closest(row, (at) => matches(at, 'table, [role=grid], [role=table]'))
  const head =
    table &&
    Element.prototype.querySelector.call(table, `:is(${ROWS}):has(> :is(th, [role=columnheader]):nth-child(2))`)
  if (!cell || !row || !head || head === row || childElements(head).length !== childElements(row).length)
    return undefined
  const header = childElements(head).item([...childElements(row)].indexOf(cell))
  return (header && foldSpace(rawText(header)).slice(0, LIMITS.nameChars)) || undefined
}

/** Its text and its labels, a line each. */
const wordingOf = memo((block: Element): string => {
  if (hasMoreElementsThan(block, LARGEST_ROW)) return ''
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT)
  const lines: string[] = []
  while (walker.nextNode()) lines.push(walker.currentNode.nodeValue ?? '')
  for (const part of [block, ...descendants(block, '[aria-label], [title], input')])
    lines.push(attribute(part, 'aria-label') ?? attribute(part, 'title') ?? '', isFormField(part) ? part.value : '')
  return lines.map(foldSpace).join('\n')
})

function has(block: Element, words: string): boolean {
  const wording = wordingOf(block)
  for (let at = wording.indexOf(words); at >= 0; at = wording.indexOf(words, at + 1))
    if (!isInsideWord(wording, at) && !isInsideWord(wording, at + words.length)) return true
  return false
}

function peersOf(block: Element, most: number): Element[] {
  return [...neighboursOf(block, most)].filter(
    (other) => tagOf(other) === tagOf(block) && !matches(other, ':has(> th + th)'),
  )
}

function visibleCells(page: SemanticsContext, row: Element, control: Element): { text: string; node: Node }[] {
  const cells: { text: string; node: Node }[] = []
  const isRead = (element: Element): boolean => (declaredRole(element) ?? 'link') === 'link' && !hidesItself(element)
  for (const node of drawnNodes(row, isRead)) {
    const text = node instanceof Text ? foldSpace(maskedData(page, node).slice(0, 2 * LIMITS.messageChars)) : ''
    const isShown = /[\p{L}\p{N}]/u.test(text) && styleOf(drawnParent(node) ?? row).visibility === 'visible'
    if (isShown && cells.push({ text, node }) >= MOST_CELLS) break
  }
  const field = leadingField(row, control)
  return field?.value && !page.secrets.isSecret(field)
    ? [{ text: foldSpace(field.value), node: field }, ...cells]
    : cells
}

function rowRoleOf(row: Element): Locator['rowRole'] {
  const role = ariaRole(row) || { tr: 'row', li: 'listitem', article: 'article' }[tagOf(row)]
  return role === 'row' || role === 'listitem' || role === 'article' ? role : undefined
}

/** `name` is the element's own. One that is in no row, such as an option, is compared with its siblings. */
export function rowWordsOf(
  page: SemanticsContext,
  element: Element,
  name: string,
): Pick<Locator, 'cells' | 'rowRole' | 'sharedWords'> {
  const row = rowOf(element)
  const cells = row ? visibleCells(page, row, element) : []
  const [compared, sampled] = [
    row ? peersOf(row, NEIGHBOURS.compared) : [],
    peersOf(row ?? element, NEIGHBOURS.sampled),
  ]
  const words = new Set([name, ...cells.map(({ text }) => text)].join(' ').match(/[\p{L}\p{N}]+/gu))
  const isShared = (word: string): boolean => sampled.filter((peer) => has(peer, word)).length > sampled.length / 2
  const isItem = row !== undefined || /^(option|treeitem)$/.test(ariaRole(element)) || tagOf(element) === 'li'
  return {
    cells:
      row &&
      cells.map(({ text, node }) => ({
        text: page.redactor.clip(text, LIMITS.nameChars),
        isOwn: !compared.some((peer) => has(peer, text)) || undefined,
        column: page.redactor.redact(columnOf(node) ?? '') || undefined,
      })),
    rowRole: row && rowRoleOf(row),
    // A lone suggestion is a record all the same.
    sharedWords:
      isItem && (sampled.length > 0 || ariaRole(element) === 'option')
        ? [...words].slice(0, 60).filter(isShared)
        : undefined,
  }
}
