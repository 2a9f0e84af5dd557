import { frameMark } from '../../../protocol/frame-mark.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { clip, cut, foldSpace } from '../../../protocol/text.ts'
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
import { foreignDocument } from '../dom/foreign-document.ts'
import { CELLS, drawsItsText, isBlock, isCell, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { hasArea, hidesItself, isDrawn } from '../dom/visibility.ts'
import { keyOfFrame } from '../input/frames.ts'
import { findOne } from '../locate/locate.ts'
import { isCodeEditor } from '../semantics/code-editors.ts'
import { isChecked, rawValue, safeValue } from '../semantics/controls.ts'
import { ariaRole, isFormField } from '../semantics/roles.ts'

type Context = { lists: number; inCode: boolean; inLine: boolean; inCell: boolean }
/** `gap` is how many line breaks stand around the element. */
type Marks = { open?: string; close?: string; gap?: number; context?: Partial<Context> }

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

function linkTarget(link: HTMLAnchorElement): string | undefined {
  if (!/^(https?|mailto):/.test(link.href) || attribute(link, 'href')?.startsWith('#')) return undefined
  return clip(link.origin === location.origin ? link.href.slice(link.origin.length) : link.href, 300)
}

/** The sign that documentation puts beside each heading. */
function isPermalink(element: Element): boolean {
  return element instanceof HTMLAnchorElement && element.hash !== '' && /^\s*[#¶§]\s*$/.test(element.text)
}

function marksOf(element: Element, context: Context): Marks {
  const tag = tagOf(element)
  if (context.inCode) return { gap: isBlock(element) ? 1 : undefined }
  const emphasis = EMPHASIS[tag]
  if (emphasis) return { open: emphasis, close: emphasis }
  const target = element instanceof HTMLAnchorElement && linkTarget(element)
  if (target)
    return {
      open: '[',
      close: `](${target})`,
      gap: isBlock(element) && !context.inLine ? 1 : undefined,
      context: { inLine: true },
    }
  if (context.inLine) return { gap: isBlock(element) || tag === 'button' ? 0 : undefined }
  if (/^h[1-6]$/.test(tag)) return { open: `${'#'.repeat(Number(tag[1]))} `, gap: 2, context: { inLine: true } }
  if (tag === 'pre' || isCodeEditor(element))
    return { open: '```\n', close: '\n```', gap: 2, context: { inCode: true } }
  if (tag === 'blockquote') return { open: '> ', gap: 2 }
  if (isTableRow(element)) return { gap: 1, context: { inLine: true, inCell: true } }
  if (tag === 'ul' || tag === 'ol') return { gap: context.lists > 0 ? 1 : 2, context: { lists: context.lists + 1 } }
  if (tag === 'li') {
    const list = parentElement(element)
    const bullet = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(element)}.` : '-'
    return { open: `${'  '.repeat(Math.max(0, context.lists - 1))}${bullet} `, gap: 1 }
  }
  if (tag === 'button') return { gap: 0 }
  return { gap: isBlock(element) ? ((tag === 'p' || tag === 'table') && context.lists === 0 ? 2 : 1) : undefined }
}

function leafText(element: Element): string {
  if (tagOf(element) === 'hr') return '---'
  if (tagOf(element) === 'canvas') return '(canvas)'
  const alt = tagOf(element) === 'img' ? foldSpace(attribute(element, 'alt') ?? '') : ''
  if (alt) return `![${printable(alt)}]`
  if (isCodeEditor(element)) return rawValue(element) ?? ''
  if (!isFormField(element)) return ''
  const checked = isChecked(element)
  if (checked !== undefined) return checked ? '[x]' : '[ ]'
  const value = element instanceof HTMLSelectElement ? element.selectedOptions[0]?.label : safeValue(element, 100_000)
  return value ? `[${printable(value)}]` : ''
}

function writeText(writer: Writer, node: Text, parent: Element, context: Context): void {
  if (!drawsItsText(parent)) return
  const data = printable(node.data)
  if (context.inCode || (!context.inLine && data.includes('\n') && keepsLineBreaks(parent))) {
    writer.write(data)
    return
  }
  if (/^\s/.test(data)) writer.gap(0)
  writer.write(context.inCell ? foldSpace(data).replaceAll('|', '\\|') : foldSpace(data))
  if (/\s$/.test(data)) writer.gap(0)
}

/** Writes `root` until there are more than `most` characters. */
function convert(root: Element, most: number, frameKeys: number[]): string {
  const writer = new Writer()
  const ruledTables = new Set<Element | null>()
  type Level = { element: Element; children: Iterator<Node, void>; context: Context; marks: Marks }
  const context = { lists: 0, inCode: false, inLine: false, inCell: false }
  const stack: Level[] = [{ element: root, children: [root].values(), context, marks: {} }]
  const space = ({ gap }: Marks): void => (gap === undefined ? undefined : writer.gap(gap))

  for (let level = stack.at(-1); level && writer.text.length <= most; level = stack.at(-1)) {
    const node = level.children.next().value
    if (!node) {
      stack.pop()
      if (level.marks.open) writer.close(level.marks.close ?? '')
      if (level.marks.context?.inCell) {
        writer.gap(0)
        writer.write('|')
        const table = level.element.closest('table, [role=grid], [role=table]')
        if (!ruledTables.has(table))
          writer.write(`\n${'|---'.repeat(descendants(level.element, CELLS).filter(isDrawn).length)}|`)
        ruledTables.add(table)
      }
      space(level.marks)
    } else if (node instanceof Text) writeText(writer, node, level.element, level.context)
    else if (node instanceof Element && !hidesItself(node) && !isPermalink(node)) {
      if (level.context.inCell && isCell(node)) {
        writer.gap(0)
        writer.write('|')
        writer.gap(0)
      }
      if (tagOf(node) === 'br') writer.gap(level.context.inLine ? 0 : 1)
      const marks = marksOf(node, level.context)
      space(marks)
      if (marks.open) writer.open(marks.open)
      if (isFrame(node) && hasArea(node)) {
        frameKeys.push(keyOfFrame(node))
        writer.write(frameMark(keyOfFrame(node)))
      }
      writer.write(leafText(node))
      const children = isOpaque(node) || isCodeEditor(node) ? [].values() : drawnChildren(node)
      stack.push({ element: node, children, marks, context: { ...level.context, ...marks.context } })
    }
  }
  return writer.text
}

export function markdown({ selector, offset, maxChars }: PageParams<'markdown'>): PageAnswer<'markdown'> {
  const frameKeys: number[] = []
  const all = foreignDocument() ?? convert(selector ? findOne(selector) : pageRoot(), offset + maxChars + 1, frameKeys)
  const rest = all.slice(offset)
  // With room for only half a character, the whole one is given, or paging would never move on.
  let text = cut(rest, maxChars) || rest.slice(0, 2)
  if (text.split('\u0001').length % 2 === 0 && text.lastIndexOf('\u0001') > 0)
    text = text.slice(0, text.lastIndexOf('\u0001'))
  return {
    text: text.toWellFormed(),
    nextOffset: text.length < rest.length ? offset + text.length : undefined,
    frameKeys,
  }
}
