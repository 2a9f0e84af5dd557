/** `at` is where a walk must resume to meet the control again. With `open`, its content follows as parts of its own. */
export type ControlPart = { control: Element; at: Node; open?: boolean }
export type Part = string | ControlPart | { frame: Element }
export type Line = { parts: Part[]; start: Node; block: Element; row?: Element }

const LINE_CHARS = 500
const INDENT_CHARS = 80
const CELL_GAP_CHARS = 200
/** Stands for a space of an indent, which must outlast the trimming of its line. */
export const KEPT_SPACE: string = '\u00a0'

/** Collects parts into lines. */
export class LineBuilder {
  readonly done: Line[] = []
  #line: Line | undefined
  #size = 0
  #prefix = ''
  #gap = ''
  #indent = ''
  #isAtRowEdge = false

  add(part: Part, node: Node, place: Pick<Line, 'block' | 'row'> & { quote?: string }): void {
    if (typeof part === 'string' && !part.trim()) {
      // White space still has a line break only where the page keeps them, as between the tokens of highlighted code.
      if (part.includes('\n') && !this.#gap.includes('|'))
        this.#gap = part.slice(part.lastIndexOf('\n')).slice(0, INDENT_CHARS)
      else if (part) this.#gap ||= ' '
      return
    }
    if (this.#size > LINE_CHARS) this.end()
    const lead = (this.#line ? this.#gap : (place.quote ?? '') + this.#emptyCells + this.#prefix) + this.#indent
    this.#line ??= { parts: [], start: node, block: place.block, row: place.row }
    if (lead) this.#line.parts.push(lead)
    this.#line.parts.push(part)
    this.#size += typeof part === 'string' ? part.length : 25
    this.#prefix = this.#gap = this.#indent = ''
    this.#isAtRowEdge = false
  }

  /** Empty cells at the start of a row keep the rest under their headers. The first bar is the row's own edge. */
  get #emptyCells(): string {
    return this.#gap.startsWith(' | ') ? this.#gap.slice(' | '.length) : ''
  }

  /** Whether nothing has been added to the line, or to its last cell. */
  get isAtStart(): boolean {
    return !this.#line || this.#gap.includes('|')
  }

  indent(spaces: string): void {
    this.#indent += spaces.replaceAll(' ', KEPT_SPACE)
  }

  space(): void {
    this.#gap ||= ' '
  }

  /** What was just added stands for the whole row, and is not its first cell. */
  rowEdge(): void {
    this.#isAtRowEdge = true
  }

  cell(): void {
    this.#indent = ''
    if (this.#isAtRowEdge) this.space()
    else if (this.#gap.length < CELL_GAP_CHARS) this.#gap = `${this.#gap.trimEnd()} | `
    this.#isAtRowEdge = false
  }

  prefix(text: string): void {
    this.#prefix = text ? (this.#prefix.startsWith('(') ? this.#prefix : '') + text : ''
  }

  end(): void {
    if (this.#line) this.done.push(this.#line)
    this.#line = undefined
    this.#size = 0
    this.#isAtRowEdge = false
    this.#gap = this.#indent = ''
  }
}

export function controlsIn(line: Line): ControlPart[] {
  return line.parts.filter((part) => typeof part !== 'string' && 'control' in part)
}
