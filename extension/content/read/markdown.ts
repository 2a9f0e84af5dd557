import { frameMark } from '../../../protocol/frame-mark.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  descendants,
  drawnChildren,
  isFrame,
  pageRoot,
  parentElement,
  printable,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { foreignDocument } from '../dom/foreign-document.ts'
import { CELLS, drawsItsText, isBlock, isCell, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { hasArea, hidesItself, isDrawn } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { findOne } from '../locate/locate.ts'
import { maskedData } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import { isCodeEditor } from '../semantics/code-editors.ts'
import { isChecked, safeValue } from '../semantics/controls.ts'
import { ariaRole } from '../semantics/roles.ts'
import type { ReadContext } from './context.ts'
import { addExcerpt, EXCERPT_CHARS } from './excerpts.ts'

type Nesting = { lists: number; inCode: boolean; inLine: boolean; inCell: boolean }
/** `gap` is how many line breaks stand around the element. */
type Marks = { open?: string; close?: string; gap?: number; nesting?: Partial<Nesting> }

/** How much further to write, so that a secret which goes on in the next block is seen whole. */
const OVERRUN_CHARS = 2_000
const EMPHASIS: Record<string, string> = { strong: '**', b: '**', em: '*', i: '*', del: '~~', s: '~~', code: '`' }

/** Holds back opening marks and white space until real text comes, so that empty elements leave nothing behind. */
class Writer {
  text = ''
  #breaks = 0
  #space = false
  #endsInBreak = false
  #opening: string[] = []

  gap(breaks: number): void {
    if (breaks === 0) this.#space = true
    // The first paragraph of a list item stays on the item's line.
    else if (this.#opening.length === 0) this.#breaks = Math.max(this.#breaks, breaks)
  }

  open(mark: string): void {
    this.#opening.push(mark)
  }

  close(mark: string): void {
    if (this.#opening.length > 0) this.#opening.pop()
    else this.text += mark.startsWith('\n') && this.#endsInBreak ? mark.slice(1) : mark
  }

  write(words: string): void {
    if (!words) return
    const lead = this.#breaks > 0 ? '\n'.repeat(this.#breaks) : this.#space ? ' ' : ''
    this.text += (this.text ? lead : '') + this.#opening.join('') + words
    this.#endsInBreak = words.endsWith('\n')
    this.#breaks = 0
    this.#space = false
    this.#opening = []
  }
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
  if (emphasis) return { open: emphasis, close: emphasis }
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
  if (tag === 'pre' || isCodeEditor(element))
    return { open: '```\n', close: '\n```', gap: 2, nesting: { inCode: true } }
  if (tag === 'blockquote') return { open: '> ', gap: 2 }
  if (isTableRow(element)) return { gap: 1, nesting: { inLine: true, inCell: true } }
  if (tag === 'ul' || tag === 'ol') return { gap: nesting.lists > 0 ? 1 : 2, nesting: { lists: nesting.lists + 1 } }
  if (tag === 'li') {
    const list = parentElement(element)
    const bullet = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(element)}.` : '-'
    return { open: `${'  '.repeat(Math.max(0, nesting.lists - 1))}${bullet} `, gap: 1 }
  }
  if (tag === 'button') return { gap: 0 }
  return { gap: isBlock(element) ? ((tag === 'p' || tag === 'table') && nesting.lists === 0 ? 2 : 1) : undefined }
}

function leafText(page: ReadContext, element: Element): string {
  if (tagOf(element) === 'hr') return '---'
  if (tagOf(element) === 'canvas') return '(canvas)'
  const alt = tagOf(element) === 'img' ? foldSpace(attribute(element, 'alt') ?? '') : ''
  if (alt) return `![${page.redactor.redact(printable(alt))}]`
  if (isCodeEditor(element)) return safeValue(page, element, Infinity) ?? ''
  if (!isFormField(element)) return ''
  const checked = isChecked(element)
  if (checked !== undefined) return checked ? '[x]' : '[ ]'
  const value =
    element instanceof HTMLSelectElement ? element.selectedOptions[0]?.label : safeValue(page, element, 100_000)
  return value ? `[${page.redactor.redact(printable(value))}]` : ''
}

function writeText(page: ReadContext, writer: Writer, node: Text, parent: Element, nesting: Nesting): void {
  if (!drawsItsText(parent)) return
  const data = printable(maskedData(page, node))
  if (nesting.inCode || (!nesting.inLine && data.includes('\n') && keepsLineBreaks(parent))) {
    writer.write(data)
    return
  }
  if (/^\s/.test(data)) writer.gap(0)
  writer.write(nesting.inCell ? foldSpace(data).replaceAll('|', '\\|') : foldSpace(data))
  if (/\s$/.test(data)) writer.gap(0)
}

/** Writes `root` until there are more than `most` characters. */
function convert(page: ReadContext, root: Element, most: number, frameKeys: number[]): string {
  const writer = new Writer()
  const ruledTables = new Set<Element | null>()
  type Level = { element: Element; children: Iterator<Node, void>; nesting: Nesting; marks: Marks }
  const nesting = { lists: 0, inCode: false, inLine: false, inCell: false }
  const stack: Level[] = [{ element: root, children: [root].values(), nesting, marks: {} }]
  const space = ({ gap }: Marks): void => (gap === undefined ? undefined : writer.gap(gap))

  for (let level = stack.at(-1); level && writer.text.length <= most; level = stack.at(-1)) {
    const node = level.children.next().value
    if (!node) {
      stack.pop()
      if (level.marks.open) writer.close(level.marks.close ?? '')
      if (level.marks.nesting?.inCell) {
        writer.gap(0)
        writer.write('|')
        const table = level.element.closest('table, [role=grid], [role=table]')
        if (!ruledTables.has(table))
          writer.write(`\n${'|---'.repeat(descendants(level.element, CELLS).filter(isDrawn).length)}|`)
        ruledTables.add(table)
      }
      space(level.marks)
    } else if (node instanceof Text) writeText(page, writer, node, level.element, level.nesting)
    else if (node instanceof Element && !hidesItself(node) && !isPermalink(node)) {
      if (level.nesting.inCell && isCell(node)) {
        writer.gap(0)
        writer.write('|')
        writer.gap(0)
      }
      if (tagOf(node) === 'br') writer.gap(level.nesting.inLine ? 0 : 1)
      const marks = marksOf(page, node, level.nesting)
      space(marks)
      if (marks.open) writer.open(marks.open)
      if (isFrame(node) && hasArea(node)) {
        frameKeys.push(page.frameKeys.keyOf(node))
        writer.write(frameMark(page.frameKeys.keyOf(node)))
      }
      writer.write(leafText(page, node))
      const children = isOpaque(node) || isCodeEditor(node) ? [].values() : drawnChildren(node)
      stack.push({ element: node, children, marks, nesting: { ...level.nesting, ...marks.nesting } })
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

export function markdown(
  page: ReadContext,
  { selector, offset, maxChars }: PageParams<'markdown'>,
  call: Call,
): PageAnswer<'markdown'> {
  const needed = offset + maxChars + 1 + (call.excerpts ? EXCERPT_CHARS : 0)
  const foreign = foreignDocument()
  const { all, frameKeys } = foreign
    ? { all: foreign, frameKeys: [] }
    : maskedStart(page, selector ? findOne(page, selector) : pageRoot(), needed)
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
  }
}
