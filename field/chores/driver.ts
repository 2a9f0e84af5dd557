import { inspect } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import type { Agent, Answer } from '../stage/agent.ts'
import { controlsIn, fits, type Shown, type Wanted, wordsOf } from './shown.ts'

type Args = Record<string, unknown>
/** A string or a pattern is a label. */
type Target = Wanted | string | RegExp

const LEFT_OUT = /^\(.*\bmore\b.*\b(inspect|query)\b.*\)$/m

/**
 * Stands in for a model at one tab. It knows only its results, and believes them: it waits only after one that says
 * the page is still at work, and searches only after one that says it left something out.
 */
export class Driver {
  /** Each call with its result. */
  readonly transcript: string[] = []
  /** Of all results, as the benchmark counts them. */
  tokens = 0
  readonly #agent: Agent
  #tabId: string | undefined
  /** What a result has just added comes first, then the rest of that result. */
  #shown: Shown[] = []
  #lastText = ''
  #isCut = false
  #isBusy = false

  constructor(agent: Agent) {
    this.#agent = agent
  }

  #take(tool: string, { result, text }: Answer): void {
    const { page, changes, partial, settled } = result
    this.#tabId = result.tabId ?? this.#tabId
    this.#lastText = text
    // Only a new document makes a tool other than inspect give a page.
    if (page && tool !== 'inspect') {
      this.#shown = []
      this.#isCut = false
    }
    const lines = text.split('\n')
    const present = lines.filter((line) => changes === undefined || !line.startsWith('- '))
    const outdated = new Set(lines.flatMap(controlsIn).map(({ ref }) => ref))
    const isAdded = (line: string): number => Number(line.startsWith('+ '))
    present.sort((one, other) => isAdded(other) - isAdded(one))
    this.#shown = [...present.flatMap(controlsIn), ...this.#shown.filter(({ ref }) => !outdated.has(ref))]
    this.#isCut ||= page?.nextOffset !== undefined || partial !== undefined || LEFT_OUT.test(text)
    this.#isBusy = settled === false || page?.loading === true
  }

  /** A failed call is an answer too. */
  async attempt(tool: string, args: Args = {}): Promise<Answer> {
    const answer = await this.#agent.call(tool, { tabId: this.#tabId, ...args })
    this.transcript.push(
      `> ${tool} ${JSON.stringify(args).slice(0, 400)} (${Math.round(answer.ms)} ms)\n${answer.text}`,
    )
    this.tokens += countTokens(answer.text)
    this.#take(tool, answer)
    return answer
  }

  /** A failed call fails the chore. */
  async call(tool: string, args: Args = {}): Promise<Answer> {
    const answer = await this.attempt(tool, args)
    if (!answer.result.ok) throw new Error(`${tool} failed: ${answer.text.split('\n')[0]}`)
    return answer
  }

  /** The ref of a control that a result showed. `words` are what to wait or search for, if not its row or label. */
  async find(target: Target, words?: string): Promise<string> {
    const wanted = typeof target === 'string' || target instanceof RegExp ? { label: target } : target
    const known = (): string | undefined => this.#shown.find((control) => fits(control, wanted))?.ref
    const query = words ?? wordsOf(wanted)
    if (!known() && this.#isBusy) {
      await this.attempt('wait_for', (words ?? wanted.row) ? { text: query } : { selector: `text=${query}` })
      await this.call('inspect')
    }
    if (!known() && this.#isCut && query) await this.call('inspect', { query })
    const ref = known()
    if (!ref) throw new Error(`No result showed ${inspect(wanted)}.`)
    return ref
  }

  /** Calls a tool on a control. */
  async on(target: Target, tool: string, args: Args = {}): Promise<Answer> {
    return this.call(tool, { selector: await this.find(target), ...args })
  }

  click(target: Target, args: Args = {}): Promise<Answer> {
    return this.on(target, 'click', args)
  }

  /** Fills fields and then clicks, in one batch. */
  async submit(fields: [Target, string][], button: Target): Promise<Answer> {
    const steps: Args[] = []
    for (const [field, value] of fields) steps.push({ tool: 'fill', selector: await this.find(field), value })
    return this.call('batch', { steps: [...steps, { tool: 'click', selector: await this.find(button) }] })
  }

  /** Fails unless the last result shows this text, or gives a reason to look for it and it is then found. */
  async expect(text: string): Promise<void> {
    if (this.#lastText.includes(text)) return
    if (!this.#isBusy && !LEFT_OUT.test(this.#lastText)) throw new Error(`The result did not show "${text}".`)
    await this.call('wait_for', { text })
  }
}
