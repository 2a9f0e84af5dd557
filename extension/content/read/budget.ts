import type { ViewRequest } from '../../../protocol/page-api.ts'
import type { ReadContext } from './context.ts'
import type { LineStyle } from './format.ts'
import { costOf } from './format.ts'
import type { Line } from './lines.ts'
import { controlsIn } from './lines.ts'

/** Takes lines until the tokens or the controls run out. */
export class Budget {
  /** The first node that did not fit. */
  stoppedAt: Node | undefined
  controls = 0
  readonly #page: ReadContext
  readonly #request: ViewRequest
  readonly #style: LineStyle
  readonly #taken = new Set<Node>()
  #tokens = 0

  constructor(page: ReadContext, request: ViewRequest, style: LineStyle) {
    this.#page = page
    this.#request = request
    this.#style = style
  }

  take(lines: Iterable<Line>, share: number = 1): Line[] {
    const taken: Line[] = []
    this.stoppedAt = undefined
    for (const whole of lines) {
      if (this.#taken.has(whole.start)) continue
      const line = this.#fit(whole, this.#request.tokens * share)
      if (line) {
        taken.push(line)
        this.#taken.add(line.start)
        this.controls += controlsIn(line).length
      }
      if (this.stoppedAt) break
    }
    return taken
  }

  #fit(line: Line, tokens: number): Line | undefined {
    const controls = controlsIn(line)
    let count = Math.min(controls.length, (this.#request.limit ?? Infinity) - this.controls)
    for (;;) {
      const excess = controls[count]
      const part = excess ? { ...line, parts: line.parts.slice(0, line.parts.indexOf(excess)) } : line
      const cost = costOf(this.#page, part, this.#style)
      const isFirst = this.#taken.size === 0
      if ((excess && count === 0) || (!isFirst && this.#tokens + cost > tokens)) {
        this.stoppedAt = line.start
        return undefined
      }
      if (cost <= tokens || count <= 1) {
        this.stoppedAt = excess?.at
        this.#tokens += cost
        return part
      }
      count >>= 1
    }
  }
}
