import { frameMark } from '../../../protocol/frame-mark.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  CELLS,
  descendants,
  displayOf,
  drawnChildren,
  isFrame,
  pageRoot,
  printable,
  tagOf,
} from '../dom/dom.ts'
import { bulletOf } from '../dom/editor-text.ts'
import { isFormField } from '../dom/fields.ts'
import { foreignDocument } from '../dom/foreign-document.ts'
import { drawsItsText, indentOf, isBlock, isCell, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { marked } from '../dom/text-marks.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { findAll, findOne } from '../locate/locate.ts'
import { maskedData } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import { roleOf } from '../semantics/clickables.ts'
import { codeEditorInput, editorOf, isCodeEditor, isGutter, modelText } from '../semantics/code-editors.ts'
import { isChecked, isMixed, safeValue } from '../semantics/controls.ts'
import { ariaRole, isEditor } from '../semantics/roles.ts'
import { holdsMoreThanItGives } from '../semantics/undrawn.ts'
import type { ReadContext } from './context.ts'
import { addExcerpt, EXCERPT_CHARS } from './excerpts.ts'
import { gridOf } from './grid-layout.ts'
import { Writer } from './markdown-writer.ts'
import { drawnData, isTitleAfter, pictureOf, titleOf } from './notes.ts'
import { omittedWithin } from './omissions.ts'
import { childrenToRead, fillerText, isReadElsewhere, sheetRowStarts, slotsOf } from './row-slots.ts'
import type { Slot } from './spans.ts'

type Nesting = { lists: number; inCode: boolean; inLine: boolean; inCell: boolean }
/** `gap` is how many line breaks stand around the element. */
type Marks = { open?: string; close?: string; gap?: number; nesting?: Partial<Nesting>; isQuote?: boolean }
type Level = {
  element: Element
  children: Iterator<Slot, void>
  nesting: Nesting
  marks: Marks
  rowStarts?: Set<Element>
  /** What follows the element's text. */
  note?: string
}

/** How much further to write, so that a secret which goes on in the next block is seen whole. */
const OVERRUN_CHARS = 2_000
const EMPHASIS: Record<string, string> = { strong: '**', b: '**', em: '*', i: '*', code: '`' }

function isCode(page: ReadContext, element: Element): boolean {
  return isCodeEditor(element) || (isEditor(element) && modelText(page, element) !== undefined)
}

function isTableRow(element: Element): boolean {
  return (tagOf(element) === 'tr' || ariaRole(element) === 'row') && !element.querySelector('table')
}

function linkTarget(page: ReadContext, link: HTMLAnchorElement): string | undefined {
  if (!/^(https?|mailto):/.test(link.href) || attribute(link, 'href')?.startsWith('#')) return undefined
  return page.redactor.clip(link.origin === location.origin ? link.href.slice(link.origin.length) : link.href, 300)
}

/** The sign that documentation puts beside each heading. */
function isPermalink(element: Element): boolean {
  return element instanceof HTMLAnchorElement && element.hash !== '' && /^\s*[#¶§]\s*$/.test(element.text)
}

function marksOf(page: ReadContext, element: Element, nesting: Nesting): Marks {
  const tag = tagOf(element)
  if (nesting.inCode) return { gap: isBlock(element) ? 1 : undefined }
  const emphasis = EMPHASIS[tag]
  if (emphasis && element.hasChildNodes()) return { open: emphasis, close: emphasis }
  const target = element instanceof HTMLAnchorElement && linkTarget(page, element)
  if (target)
    return {
      open: '[',
      close: `](${target})`,
      gap: isBlock(element) && !nesting.inLine ? 1 : undefined,
      nesting: { inLine: true },
    }
  if (nesting.inLine) return { gap: isBlock(element) || tag === 'button' ? 0 : undefined }
  if (/^h[1-6]$/.test(tag)) return { open: `${'#'.repeat(Number(tag[1]))} `, gap: 2, nesting: { inLine: true } }
  if (tag === 'pre' || isCode(page, element))
    return { open: '```\n', close: '\n```', gap: 2, nesting: { inCode: true } }
  if (tag === 'blockquote') return { isQuote: true, gap: 2 }
  if (isTableRow(element)) return { gap: 1, nesting: { inLine: true, inCell: true } }
  if (tag === 'ul' || tag === 'ol') return { gap: nesting.lists > 0 ? 1 : 2, nesting: { lists: nesting.lists + 1 } }
  if (tag === 'li') return { open: '  '.repeat(Math.max(0, nesting.lists - 1)) + bulletOf(element), gap: 1 }
  if (tag === 'button') return { gap: 0 }
  return { gap: isBlock(element) ? ((tag === 'p' || tag === 'table') && nesting.lists === 0 ? 2 : 1) : undefined }
}

function leafText(page: ReadContext, element: Element): string {
  if (tagOf(element) === 'hr') return '---'
  if (tagOf(element) === 'canvas') return '(canvas)'
  const alt = tagOf(element) === 'img' ? foldSpace(attribute(element, 'alt') ?? '') : ''
  if (alt) return `![${page.redactor.redact(printable(alt))}]`
  // The line break before the closing fence is ours, so a final one of the text's own comes before it.
  if (isCode(page, element)) return safeValue(page, element, Infinity)?.replace(/\n$/, '\n\n') ?? ''
  const isBox = isFormField(element) || ariaRole(element) === 'checkbox'
  const checked = isBox ? isChecked(element) : undefined
  if (checked !== undefined) return checked ? '[x]' : isMixed(element) ? '[-]' : '[ ]'
  if (!isFormField(element)) return tagOf(element) === 'svg' ? pictureOf(page, element) : drawnData(page, element)
  const value =
    element instanceof HTMLSelectElement ? element.selectedOptions[0]?.label : safeValue(page, element, Infinity)
  return value ? `[${page.redactor.redact(printable(value))}]` : ''
}

function escapeBars(text: string): string {
  return text.replaceAll('|', '\\|')
}

function writeText(page: ReadContext, writer: Writer, node: Text, parent: Element, nesting: Nesting): void {
  if (node.data.trim() && !drawsItsText(parent)) return
  const data = printable(maskedData(page, node))
  if (nesting.inCode || (!nesting.inLine && data.includes('\n') && keepsLineBreaks(parent))) {
    writer.write(marked(node, data))
    return
  }
  const indent = writer.isAtStart ? indentOf(data, parent) : ''
  if (indent) writer.indent(indent)
  else if (/^\s/.test(data)) writer.gap(0)
  const words = marked(node, foldSpace(data))
  writer.write(nesting.inCell ? escapeBars(words) : words)
  if (words && /\s$/.test(data)) writer.gap(0)
}

function widthOf(row: Element): number {
  const slots =
    slotsOf(row) ?? descendants(row, CELLS).filter((cell) => cell.checkVisibility() || displayOf(cell) === 'contents')
  return slots.filter((slot) => !(slot instanceof Node) || (slot instanceof Element && isCell(slot))).length
}

/** Writes what stands before the element's children, and gives the level at which to write those. */
function enter(page: ReadContext, writer: Writer, element: Element, above: Level): Level {
  if (above.rowStarts) writer.gap(above.rowStarts.has(element) ? 1 : 0)
  if (above.rowStarts || (above.nesting.inCell && isCell(element))) writer.bar()
  if (tagOf(element) === 'br') writer.gap(above.nesting.inLine ? 0 : 1)
  const marks = marksOf(page, element, above.nesting)
  if (marks.gap !== undefined) writer.gap(marks.gap)
  if (marks.isQuote) writer.quote(1)
  if (marks.open) writer.open(marks.open)
  if (isFrame(element) && hasArea(element)) writer.write(frameMark(page.frameKeys.keyOf(element)))
  writer.write(leafText(page, element))
  const hasTitle = !above.nesting.inCode && (attribute(element, 'title') ?? attribute(element, 'aria-label'))
  const title = hasTitle && !roleOf(page, element) ? escapeBars(titleOf(page, element)) : ''
  const note = title && isTitleAfter(element) ? title : undefined
  if (title && !note) writer.aside(title)
  const rowStarts = sheetRowStarts(element)
  const children =
    isOpaque(element) || isCode(page, element)
      ? [].values()
      : isEditor(element)
        ? drawnChildren(element)
        : childrenToRead(element)
  const nesting = { ...above.nesting, ...marks.nesting, ...(rowStarts && { inLine: true }) }
  return { element, children, marks, nesting, rowStarts, note }
}

function leave(writer: Writer, { element, marks, note }: Level, ruledTables: Set<Element | undefined>): void {
  if (marks.open) writer.close(marks.close ?? '')
  if (note) writer.aside(note, false)
  if (marks.nesting?.inCell) {
    writer.bar()
    const table = gridOf(element)
    if (!ruledTables.has(table)) writer.rule(widthOf(element))
    ruledTables.add(table)
  }
  if (marks.isQuote) writer.quote(-1)
  if (marks.gap !== undefined) writer.gap(marks.gap)
}

/** Writes `root` until there are more than `most` characters. */
function convert(page: ReadContext, root: Element, most: number, frameKeys: number[]): string {
  const writer = new Writer()
  const ruledTables = new Set<Element | undefined>()
  const nesting = { lists: 0, inCode: false, inLine: false, inCell: false }
  const stack: Level[] = [{ element: root, children: [root].values(), nesting, marks: {} }]
  for (let level = stack.at(-1); level && writer.text.length <= most; level = stack.at(-1)) {
    const node = level.children.next().value
    if (!node) {
      stack.pop()
      leave(writer, level, ruledTables)
    } else if (!(node instanceof Node)) {
      if (level.nesting.inCell) writer.bar()
      if (level.nesting.inCell) writer.write(escapeBars(fillerText(page, node)))
    } else if (node instanceof Text) writeText(page, writer, node, level.element, level.nesting)
    else if (node instanceof Element && hidesItself(node)) {
      if (level.nesting.inCell && displayOf(node) !== 'none' && isCell(node)) writer.bar()
    } else if (node instanceof Element && !isPermalink(node) && !isGutter(node) && !isReadElsewhere(node, root)) {
      if (isFrame(node) && hasArea(node)) frameKeys.push(page.frameKeys.keyOf(node))
      stack.push(enter(page, writer, node, level))
    }
  }
  return writer.text
}

/** More than `needed` characters of the masked text, or all of it. They are the same however many are asked for. */
function maskedStart(page: ReadContext, root: Element, needed: number): { all: string; frameKeys: number[] } {
  const wanted = needed + (page.redactor.isEmpty ? 0 : OVERRUN_CHARS)
  // Masking may shorten the text, and then more has to be written.
  for (let most = wanted; ; most *= 2) {
    const frameKeys: number[] = []
    const written = convert(page, root, most, frameKeys)
    const all = page.redactor.redactMixed(written)
    if (all.length > wanted || written.length <= most) return { all, frameKeys }
  }
}

/** `observe` gives the start of a hidden field's value, and sends the reader here for the rest. */
function hiddenValue(page: ReadContext, selector: string): string | undefined {
  const [field, second] = findAll(page, selector)
  const isHiddenField = field && !second && isFormField(field) && editorOf(field) === field && !isVisible(field)
  return isHiddenField ? safeValue(page, field, Number.POSITIVE_INFINITY) : undefined
}

function needsOf(page: ReadContext, root: Element): PageAnswer<'markdown'>['needs'] {
  if (document.contentType === 'application/pdf') return 'pdf'
  const input = root === pageRoot() ? undefined : codeEditorInput(root)
  return input && holdsMoreThanItGives(page, editorOf(input)) ? 'copy' : undefined
}

export function markdown(
  page: ReadContext,
  { selector, offset, maxChars }: PageParams<'markdown'>,
  call: Call,
): PageAnswer<'markdown'> {
  const needed = offset + maxChars + 1 + (call.excerpts ? EXCERPT_CHARS : 0)
  const ready = foreignDocument() ?? (selector ? hiddenValue(page, selector) : undefined)
  const named = selector && ready === undefined ? findOne(page, selector) : pageRoot()
  const root = editorOf(named)
  const { all, frameKeys } = ready !== undefined ? { all: ready, frameKeys: [] } : maskedStart(page, root, needed)
  const rest = all.slice(offset)
  // With room for only half a character, the whole one is given, or paging would never move on.
  let text = verbatim.cut(rest, maxChars) || rest.slice(0, 2)
  if (text.split('\u0001').length % 2 === 0 && text.lastIndexOf('\u0001') > 0)
    text = text.slice(0, text.lastIndexOf('\u0001'))
  addExcerpt(call, all, offset, offset + text.length)
  return {
    text: text.toWellFormed(),
    nextOffset: text.length < rest.length ? offset + text.length : undefined,
    frameKeys,
    omissions: ready === undefined ? omittedWithin(page, root) : [],
    needs: needsOf(page, root),
  }
}
