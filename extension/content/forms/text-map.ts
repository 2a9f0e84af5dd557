import { drawnChildren, tagOf } from '../dom/dom.ts'
import { isDecoration } from '../dom/editor-text.ts'
import { drawsItsText, isBlock, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { hidesItself } from '../dom/visibility.ts'

/** Characters that follow each other both in a node, from `offset`, and in the text, from `start`. */
type Run = { node: Text; offset: number; start: number; length: number }

/** An element's text as it is drawn, with the way back from each character to its node. */
export class TextMap {
  text = ''
  readonly #runs: Run[] = []
  /** White space counts only once more text follows on its line. */
  #space: Omit<Run, 'start'> | undefined

  constructor(root: Element) {
    this.#visit(root)
    this.text = this.text.replace(/\n+$/, '').replaceAll('\u00a0', ' ')
  }

  /** It lies inside the nodes at its ends, so that new text gets the formatting of what it replaces. */
  rangeOf(start: number, end: number): Range | undefined {
    const before = (at: number): Run | undefined => this.#runs.findLast((run) => run.start < at)
    const after = (at: number): Run | undefined => this.#runs.find((run) => run.start + run.length > at)
    const isAtLineStart = (at: number): boolean => at === 0 || this.text[at - 1] === '\n'
    const isAtLineEnd = (at: number): boolean => at === this.text.length || this.text[at] === '\n'
    const first = (start === end ? isAtLineStart(start) : !isAtLineEnd(start))
      ? after(start)
      : (before(start) ?? after(start))
    const last = start === end ? first : isAtLineStart(end) ? (after(end) ?? before(end)) : before(end)
    if (!first || !last) return undefined
    const offsetIn = ({ offset, start, length }: Run, at: number): number =>
      offset + Math.max(0, Math.min(at - start, length))
    const range = new Range()
    range.setStart(first.node, offsetIn(first, start))
    range.setEnd(last.node, offsetIn(last, end))
    return range
  }

  #add(run: Omit<Run, 'start'>, text: string): void {
    this.#runs.push({ ...run, start: this.text.length })
    this.text += text
  }

  #breakLine(isForced: boolean): void {
    this.#space = undefined
    if (isForced || (this.text && !this.text.endsWith('\n'))) this.text += '\n'
  }

  #addText(node: Text, isKept: boolean): void {
    const pieces = isKept ? /[^\u200b\ufeff]+/g : /([ \t\r\n]+)|[^ \t\r\n\u200b\ufeff]+(?: [^ \t\r\n\u200b\ufeff]+)*/g
    for (const { index: offset, 0: piece, 1: space } of node.data.matchAll(pieces)) {
      if (space) {
        if (this.text && !this.text.endsWith('\n')) this.#space ??= { node, offset, length: 1 }
        continue
      }
      if (this.#space) this.#add(this.#space, ' ')
      this.#space = undefined
      this.#add({ node, offset, length: piece.length }, piece)
    }
  }

  #visit(element: Element): void {
    for (const node of drawnChildren(element)) {
      if (node instanceof Text && (!node.data.trim() || drawsItsText(element)))
        this.#addText(node, keepsLineBreaks(element))
      if (!(node instanceof Element) || hidesItself(node) || isDecoration(node) || isOpaque(node)) continue
      if (tagOf(node) === 'br' || isBlock(node)) this.#breakLine(tagOf(node) === 'br')
      this.#visit(node)
      if (isBlock(node)) this.#breakLine(false)
    }
  }
}
