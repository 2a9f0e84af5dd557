/** Holds back opening marks and white space until real text comes, so that empty elements leave nothing behind. */
export class Writer {
  text = ''
  #breaks = 0
  #space = false
  #indent = ''
  #endsInBreak = false
  #endsInBar = false
  #opening: string[] = []
  /** How many quotations the next text is in, and the fewest that were open since the last. */
  #quotes = 0
  #sharedQuotes = 0

  /** Whether nothing has been written on the line, or in its last cell. */
  get isAtStart(): boolean {
    return !this.text || this.#breaks > 0 || this.#endsInBar
  }

  gap(breaks: number): void {
    if (breaks > 0) this.#indent = ''
    if (breaks === 0) this.#space = true
    // The first paragraph of a list item stays on the item's line.
    else if (this.#opening.length === 0) this.#breaks = Math.max(this.#breaks, breaks)
  }

  indent(spaces: string): void {
    this.#indent += spaces
  }

  quote(step: 1 | -1): void {
    this.#quotes += step
    this.#sharedQuotes = Math.min(this.#sharedQuotes, this.#quotes)
  }

  open(mark: string): void {
    this.#opening.push(mark)
  }

  close(mark: string): void {
    if (this.#opening.length > 0) this.#opening.pop()
    else this.text += this.#quoted(mark.startsWith('\n') && this.#endsInBreak ? mark.slice(1) : mark)
  }

  /** The edge of a cell. */
  bar(): void {
    this.#indent = ''
    this.aside('|')
    this.#endsInBar = true
  }

  /** The line under a table's first row. */
  rule(columns: number): void {
    this.text += this.#quoted(`\n${'|---'.repeat(columns)}|`)
  }

  /** Words that stand apart from the text around them. */
  aside(words: string, spaceAfter: boolean = true): void {
    this.gap(0)
    this.write(words)
    if (spaceAfter) this.gap(0)
  }

  write(words: string): void {
    if (!words) return
    const emptyLines = `\n${'> '.repeat(this.#sharedQuotes).trimEnd()}`.repeat(Math.max(0, this.#breaks - 1))
    const lead = this.#breaks > 0 ? emptyLines + this.#quoted('\n') : this.#space ? ' ' : ''
    this.text +=
      (this.text ? lead : '> '.repeat(this.#quotes)) + this.#quoted(this.#indent + this.#opening.join('') + words)
    this.#endsInBreak = words.endsWith('\n')
    this.#sharedQuotes = this.#quotes
    this.#breaks = 0
    this.#space = this.#endsInBar = false
    this.#indent = ''
    this.#opening = []
  }

  #quoted(text: string): string {
    return this.#quotes > 0 ? text.replaceAll('\n', `\n${'> '.repeat(this.#quotes)}`) : text
  }
}
