import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  contains,
  displayOf,
  drawnNodes,
  drawnParent,
  isFrame,
  lineage,
  printable,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memoWith } from '../dom/memo.ts'
import { drawsItsText, indentOf, isBlock, isCell, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { marked, unmarked } from '../dom/text-marks.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { isCodeEditor, isGutter } from '../semantics/code-editors.ts'
import { drawingOf, isFileInput, standInFor } from '../semantics/controls.ts'
import { labelledBy, nameOf } from '../semantics/names.ts'
import { ariaRole, FIELD_ROLES, isEditor } from '../semantics/roles.ts'
import { isSemanticRow } from '../semantics/rows.ts'
import type { ReadContext } from './context.ts'
import { widgetsOf } from './editor-widgets.ts'
import type { Line, Part } from './lines.ts'
import { LineBuilder } from './lines.ts'
import { drawnData, isTitleAfter, pictureOf, titleOf } from './notes.ts'
import { childrenToRead, fillerText, isReadElsewhere, isRow, pathTo, sheetRowStarts, slotsOf } from './row-slots.ts'
import type { Filler, Slot } from './spans.ts'
import type { ViewportFilter } from './viewport-filter.ts'

export type WalkOptions = {
  /** Begin here, somewhere below the root. */
  from?: Node
  filter?: ViewportFilter
  /** Counts down for each element; the walk stops when it runs out. */
  allowance?: { elements: number }
}

type Level = {
  element: Element
  children: Iterator<Slot, void>
  block: Element
  row?: Element
  oneLine: boolean
  mute: boolean
  /** Inside a control, whose name or content stands for its pictures. */
  inControl?: boolean
  quote?: string
  rowStarts?: Set<Element>
  /** What follows the element's text. */
  note?: string
}

const TEXT_NODE_CHARS = 1_000
const ONE_LINE_HEIGHT = 72
const PLAIN_NODES = 60

/** Whether a control's name says all that is in it, so that its content need not be walked. */
const isPlain = memoWith((page: ReadContext, element: Element): boolean => {
  if (isFormField(element) || isOpaque(element) || isEditor(element) || isCodeEditor(element)) return true
  let nodes = 0
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner))) {
    if (++nodes > PLAIN_NODES * 4) return false
    if (node instanceof Element && !hidesItself(node) && (roleOf(page, node) || isFrame(node))) return false
  }
  // What a list without options says, such as "No results", is not its value.
  const role = roleOf(page, element) ?? ''
  if (FIELD_ROLES.has(role) && role !== 'listbox') return true
  const text = shortText(page, element, LIMITS.nameChars)
  const squeeze = (words: string): string => unmarked(words).replace(/\s/g, '').toLowerCase()
  return !isRow(element) && (text.length <= 2 || squeeze(nameOf(page, element)).includes(squeeze(text)))
})

/** Rows may be inline, and stack only because each is as wide as its list. */
function takesALine(element: Element): boolean {
  if (isBlock(element)) return true
  return isSemanticRow(element) && boxOf(element).width > boxOf(drawnParent(element) ?? element).width * 0.9
}

function isOneLine(element: Element): boolean {
  const display = displayOf(element)
  const hasCells = display === 'table-row' || ariaRole(element) === 'row'
  if (!hasCells && !isSemanticRow(element) && !/flex|grid|inline-block/.test(display) && !/^h\d$/.test(tagOf(element)))
    return false
  if (!hasCells && (styleOf(element).flexDirection === 'column' || contains(element, 'li'))) return false
  return boxOf(element).height <= ONE_LINE_HEIGHT * (hasCells ? 3 : 1)
}

/** A label's words are already the name of its control. */
function repeatsAName(page: ReadContext, element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? labelledBy(element) : undefined
  if (!control || !(isVisible(control) || standInFor(control))) return false
  return unmarked(nameOf(page, control)).includes(unmarked(shortText(page, element, LIMITS.nameChars * 2)))
}

function prefixOf(element: Element): string {
  const level = /^h([1-6])$/.exec(tagOf(element))?.[1] ?? (ariaRole(element) === 'heading' && 2)
  if (level) return `${'#'.repeat(Number(level))} `
  const isDialog = tagOf(element) === 'dialog' || /^(alert)?dialog$/.test(ariaRole(element))
  return isDialog ? '(dialog) ' : ''
}

/** Walks what is drawn, in reading order. It is lazy: a caller that stops early has paid only for what it took. */
class Walk {
  readonly #lines = new LineBuilder()
  readonly #stack: Level[] = []
  readonly #page: ReadContext
  readonly #root: Element
  readonly #options: WalkOptions

  constructor(page: ReadContext, root: Element, options: WalkOptions) {
    this.#page = page
    this.#root = root
    this.#options = options
    const { from } = options
    const path = from ? pathTo(from, root) : []
    if (path.length === 0) {
      const block = [...lineage(root)].find(isBlock) ?? root
      this.#stack.push({ element: root, children: [root].values(), block, oneLine: false, mute: false })
    }
    for (const [index, element] of path.entries()) {
      const next = path[index + 1]
      const children = childrenToRead(element, next ?? from)
      if (next) children.next()
      this.#push(element, children)
    }
  }

  *lines(): Generator<Line, void> {
    const { allowance } = this.#options
    for (let level = this.#stack.at(-1); level; level = this.#stack.at(-1)) {
      const node = level.children.next().value
      if (!node) this.#leave(level)
      else if (!(node instanceof Node)) this.#filler(node, level)
      else if (node instanceof Text) this.#text(node, level)
      else if (node instanceof Element) {
        if (allowance && --allowance.elements < 0) break
        this.#element(node, level)
      }
      if (this.#lines.done.length > 0) yield* this.#lines.done.splice(0)
    }
    this.#lines.end()
    yield* this.#lines.done
  }

  #push(element: Element, children: Iterator<Slot, void>, note?: string): void {
    const parent = this.#stack.at(-1)
    const rowStarts = sheetRowStarts(element)
    this.#page.activity.observeShadowOf(element)
    this.#stack.push({
      element,
      children,
      block: parent && (parent.oneLine || !takesALine(element)) ? parent.block : element,
      row: isSemanticRow(element) ? element : parent?.row,
      oneLine: parent?.oneLine || rowStarts !== undefined || isOneLine(element),
      mute: parent?.mute || repeatsAName(this.#page, element),
      inControl: parent?.inControl || roleOf(this.#page, element) !== undefined,
      quote: tagOf(element) === 'blockquote' ? `${parent?.quote ?? ''}> ` : parent?.quote,
      rowStarts,
      note,
    })
  }

  #boundary(element: Element, parent: Level | undefined): void {
    if (takesALine(element) && !parent?.oneLine) this.#lines.end()
    else if (displayOf(element) !== 'inline' && displayOf(element) !== 'contents') this.#lines.space()
  }

  #leave(level: Level): void {
    this.#stack.pop()
    if (level.note) this.#lines.add(` ${level.note}`, level.element, level)
    this.#boundary(level.element, this.#stack.at(-1))
    if (prefixOf(level.element)) this.#lines.prefix('')
  }

  #filler(filler: Filler, level: Level): void {
    if (level.oneLine) this.#lines.cell()
    // A tall row has a line for each cell, and only needs to know which rows it belongs with.
    if (level.oneLine || (filler.spanned && !level.element.contains(filler.spanned)))
      this.#lines.add(fillerText(this.#page, filler), level.element, level)
  }

  #text(node: Text, level: Level): void {
    if (level.mute || (node.data.trim() && !drawsItsText(level.element))) return
    const start = maskedData(this.#page, node).slice(0, TEXT_NODE_CHARS * 10)
    const isLong = start.length > TEXT_NODE_CHARS && foldSpace(start).length > TEXT_NODE_CHARS
    const data = printable(start)
    const indent = this.#lines.isAtStart ? indentOf(data, level.element) : ''
    if (indent) this.#lines.indent(indent)
    const rest = data.slice(indent.length)
    const pieces =
      rest.includes('\n') && keepsLineBreaks(level.element) ? rest.replace(/\n\s*\n/g, '\n') : rest.replace(/\s+/g, ' ')
    const text = isLong ? `${this.#page.redactor.cut(pieces, TEXT_NODE_CHARS)}… (cut; use read)` : pieces
    this.#lines.add(isLong ? text : marked(node, text), node, level)
  }

  #element(element: Element, level: Level): void {
    if (hidesItself(element)) {
      if (level.oneLine && displayOf(element) !== 'none' && isCell(element)) this.#lines.cell()
      // Pages hide the file input and open it from a button; it is the surest target for an upload.
      if (isFileInput(element) && !standInFor(element))
        this.#lines.add({ control: element, at: element }, element, level)
      return
    }
    if (standInFor(element) || isGutter(element) || isReadElsewhere(element, this.#root)) return
    const { filter } = this.#options
    if (filter && !filter.admits(element)) return
    if (tagOf(element) === 'br') {
      if (level.oneLine) this.#lines.space()
      else this.#lines.end()
      return
    }
    if (level.rowStarts?.has(element)) this.#lines.end()
    if (level.rowStarts || (level.oneLine && isCell(element))) this.#lines.cell()
    else this.#boundary(element, level)
    const prefix = prefixOf(element)
    if (prefix) this.#lines.prefix(prefix)
    const isShown = styleOf(element).visibility === 'visible'
    if ((isShown && this.#showsAsAWhole(element, level)) || isOpaque(element)) {
      this.#boundary(element, level)
      return
    }
    const children = filter && !slotsOf(element) ? filter.childrenOf(element) : childrenToRead(element)
    const title = isShown && !level.mute && !roleOf(this.#page, element) ? titleOf(this.#page, element) : ''
    const isAfter = title !== '' && isTitleAfter(element)
    this.#push(element, children, isAfter ? title : undefined)
    if (title && !isAfter) this.#lines.add(` ${title} `, element, this.#stack.at(-1) ?? level)
  }

  /** Adds the element's own part, if it has one. True if that stands for its content too. */
  #showsAsAWhole(element: Element, level: Level): boolean {
    const add = (part: Part): void =>
      this.#lines.add(part, element, {
        ...level,
        block: takesALine(element) && !level.oneLine ? element : level.block,
        row: isSemanticRow(element) ? element : level.row,
      })
    if (isFrame(element)) {
      if (boxOf(element).width <= 2 || boxOf(element).height <= 2) return true
      this.#lines.end()
      add({ frame: element })
      this.#lines.end()
      return true
    }
    const order = attribute(element, 'aria-sort')
    if (order === 'ascending' || order === 'descending') add(`(${order}) `)
    const labelled = element instanceof HTMLLabelElement ? element.control : null
    if (labelled && standInFor(labelled) === element) add({ control: labelled, at: element })
    if (!roleOf(this.#page, element)) {
      const data = drawnData(this.#page, element)
      if (data) add(data)
      const picture = pictureOf(this.#page, element)
      if (picture && (!(level.inControl || level.mute) || picture.startsWith('(image:'))) add(` ${picture} `)
      return false
    }
    const isThere = hasArea(element) || isVisible(element) || isFileInput(element) || drawingOf(this.#page, element)
    if (!isThere) return isFormField(element)
    add({ control: element, at: element, open: !isPlain(this.#page, element) })
    if (isRow(element)) this.#lines.rowEdge()
    return isPlain(this.#page, element) && !widgetsOf(element)
  }
}

export function outline(page: ReadContext, root: Element, options: WalkOptions = {}): Generator<Line, void> {
  return new Walk(page, root, options).lines()
}
