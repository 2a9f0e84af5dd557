export type Write = (kind: 'answer' | 'thought', text: string) => void

const OPEN = '<think>'
const CLOSE = '</think>'

/** What `ThinkTags` writes as the answer. */
export function withoutThinking(text: string): string {
  return text.replace(/^\s*<think>.*?(<\/think>|$)/s, '')
}

/** Some servers leave a model's reasoning at the start of its text, in tags that any chunk may cut in two. */
export class ThinkTags {
  readonly #write: Write
  #place: 'start' | 'thought' | 'answer' = 'start'
  #held = ''

  constructor(write: Write) {
    this.#write = write
  }

  add(text: string): void {
    this.#held += text
    if (this.#place === 'start') this.#readStart()
    if (this.#place === 'thought') this.#readThought()
    if (this.#place === 'answer') this.flush()
  }

  flush(): void {
    this.#release(this.#held.length)
  }

  #readStart(): void {
    const start = this.#held.trimStart()
    if (start.startsWith(OPEN)) {
      this.#held = start.slice(OPEN.length)
      this.#place = 'thought'
    } else if (!OPEN.startsWith(start)) this.#place = 'answer'
  }

  #readThought(): void {
    const end = this.#held.indexOf(CLOSE)
    if (end >= 0) {
      this.#release(end)
      this.#held = this.#held.slice(CLOSE.length)
      this.#place = 'answer'
      return
    }
    const bracket = this.#held.lastIndexOf('<')
    const mayClose = bracket >= 0 && CLOSE.startsWith(this.#held.slice(bracket))
    this.#release(mayClose ? bracket : this.#held.length)
  }

  #release(length: number): void {
    if (length > 0) this.#write(this.#place === 'thought' ? 'thought' : 'answer', this.#held.slice(0, length))
    this.#held = this.#held.slice(length)
  }
}
