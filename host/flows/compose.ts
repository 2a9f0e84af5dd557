import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Redactor } from '../../protocol/redact.ts'
import { clip, MASK } from '../../protocol/text.ts'
import { type Fields, marksOf, nameMarked } from '../../protocol/tools/argument.ts'
import { declarationOf } from '../../protocol/tools/index.ts'
import { isWebUrl, parseWebUrl } from '../../protocol/urls.ts'
import { DeclaredInputs } from './declared-inputs.ts'
import { awaitedIn, causedBy, observedIn, type Telling } from './expectations.ts'
import type { FileStep, Flow } from './format.ts'
import type { Move } from './moves.ts'
import { isLastingCss, recordWords, targetOf } from './targets.ts'
import { mapStrings, type Values } from './template.ts'
import { SHORT_CHARS } from './wording.ts'

export type Wishes = { name: string; inputs: Values; tabId?: string; from?: number }
export type Composed = { flow: Flow; notes: string[] }

/** Writes the steps of one flow, a move at a time. */
class Composer {
  readonly steps: FileStep[] = []
  readonly notes: string[] = []
  readonly #inputs: DeclaredInputs
  readonly #telling: Telling
  readonly #tabs = new Map<string, number>()

  constructor(inputs: DeclaredInputs) {
    this.#inputs = inputs
    this.#telling = { wording: inputs.wording, entered: [], ofRecord: [] }
  }

  /** `opener` is the last call that opened an address in the move's tab, if there was one. */
  add(raw: Move, opener: Move | undefined): void {
    const move = this.#masked(raw)
    const step = this.#stepFor(move)
    if (!step) return
    const page = move.trace.page?.url ?? ''
    // A tab that the user shared, or whose first steps are left out, has to be opened first.
    if (!this.#tabs.has(move.tabId) && !declarationOf(move.tool).opensTab && isWebUrl(page)) {
      const { tool = 'open', args = { url: page } } = opener ?? {}
      const address = nameMarked(declarationOf(tool).shape, 'isAddress')
      this.add(
        {
          ...move,
          tool,
          args: address ? { [address]: page } : args,
          given: undefined,
          trace: {},
          outcome: { url: page },
        },
        undefined,
      )
    }
    const tab = this.#numberOf(move.tabId)
    const opened = move.outcome.openedTabs?.[0]
    this.steps.push({ ...step, tab: tab > 1 ? tab : undefined, opens: opened ? this.#numberOf(opened) : undefined })
    const number = this.steps.length
    const { hasLookAlikes, hints = {}, testId } = move.trace.target ?? {}
    if (step.tool === 'manual')
      this.notes.push(`Step ${number} (${move.tool}) cannot be replayed. A replay stops there, for you to do it.`)
    else if (hasLookAlikes && !testId && Object.keys(hints).length === 0 && move.trace.target?.role !== 'link')
      this.notes.push(
        `Step ${number}'s element has look-alikes, and cannot be told apart from them. A replay may stop there.`,
      )
  }

  #numberOf(tabId: string): number {
    const number = this.#tabs.get(tabId) ?? this.#tabs.size + 1
    this.#tabs.set(tabId, number)
    return number
  }

  /** The journal may be older than what we know of a secret. */
  #masked(move: Move): Move {
    const { trace, outcome } = move
    const { target, other, observed, dialogs, messages, writes, page, isSecret } = trace
    const mask = <Value>(value: Value): Value => mapStrings(value, (text) => this.#inputs.mask(text)) as Value
    return {
      ...move,
      trace: mask({ target, other, observed, dialogs, messages, writes, page, isSecret }),
      outcome: mask(outcome),
    }
  }

  #stepFor(move: Move): FileStep | undefined {
    const { tool, args, trace, outcome } = move
    const { effect, inFlow, shape, opensTab } = declarationOf(tool)
    const place = inFlow?.(args) ?? effect !== 'reads'
    if (!place) {
      const expect = tool === 'wait_for' ? awaitedIn(move, this.#telling) : observedIn(move, this.#telling)
      const waitMs = Number(args.timeoutMs) > LIMITS.flowWaitMs ? Math.min(Number(args.timeoutMs), 30_000) : undefined
      return expect.length > 0 ? { tool: 'check', expect, waitMs } : undefined
    }
    const isSecretKey = tool === 'press_key' && args.key === MASK && (trace.isSecret || !move.given)
    const own = place === 'by hand' || isSecretKey ? undefined : this.#argumentsOf(move)
    if (!own) return { tool: 'manual', note: clip(this.#inputs.mask(move.words), LIMITS.titleChars) }
    this.#telling.ofRecord.push(...recordWords(trace.target, this.#inputs.wording))
    const address = opensTab ? args[nameMarked(shape, 'isAddress') ?? ''] : undefined
    const before = typeof address === 'string' ? parseWebUrl(address).href : opensTab ? outcome.url : trace.page?.url
    const seen = [...causedBy(move, before, this.#telling), ...observedIn(move, this.#telling)]
    const expect = [...new Map(seen.map((one) => [JSON.stringify(one), one])).values()]
    return { tool, ...own, expect: expect.length > 0 ? expect : undefined, staysBusy: outcome.wasBusy }
  }

  /** Undefined if an element cannot be described. */
  #argumentsOf(move: Move): Fields | undefined {
    const { tool, args, given, trace } = move
    const { wording, entered } = this.#telling
    const own: Fields = {}
    const typed: string[] = []
    // A wish to accept that was only a precaution would accept any question. That of leaving a page is not traced.
    const mayHaveAsked = trace.dialogs?.length || !trace.target || move.outcome.url !== trace.page?.url
    for (const [name, schema] of Object.entries(declarationOf(tool).shape)) {
      const { isTab, isLiveOnly, isTarget, isElement, isSensitive } = marksOf(schema)
      const [stored, real] = [args[name], given?.[name]]
      if (stored === undefined || isTab || isLiveOnly || (name === 'dialog' && !mayHaveAsked)) continue
      if (isTarget || isElement) {
        const locator = isTarget ? trace.target : trace.other
        const isList = isTarget && move.outcome.wasComplete !== undefined
        const target =
          locator &&
          !(isList && isLastingCss(stored)) &&
          targetOf(locator, wording, entered, isList && locator.text !== undefined)
        if (!target && (!isLastingCss(stored) || (locator?.documents.length ?? 1) > 1)) return undefined
        own[target && isTarget ? 'target' : name] = target || stored
        continue
      }
      const texts = [stored === MASK ? (real ?? stored) : stored].flat()
      const templates = texts.map((text, index) => {
        const its = [real].flat()[index]
        return typeof text === 'string'
          ? this.#inputs.template(move, name, stored === MASK ? MASK : text, typeof its === 'string' ? its : undefined)
          : text
      })
      own[name] = Array.isArray(real ?? stored) ? templates : templates[0]
      if (isSensitive) typed.push(...[real ?? stored].flat().map(String))
    }
    entered.push(...typed)
    return own
  }
}

/** The moves in a tab, and in those that it opened. */
function inTab(moves: Move[], tabId: string | undefined): Move[] {
  const tabs = new Set([tabId])
  return moves.filter((move) => {
    const isIn = tabId === undefined || tabs.has(move.tabId)
    if (isIn) for (const opened of move.outcome.openedTabs ?? []) tabs.add(opened)
    return isIn
  })
}

function compose(all: Move[], start: number, inputs: DeclaredInputs, onMove?: (composer: Composer) => void): Composer {
  const composer = new Composer(inputs)
  for (const [index, move] of all.entries()) {
    const opener = all
      .slice(0, index)
      .findLast(({ tool, tabId }) => tabId === move.tabId && declarationOf(tool).opensTab)
    if (index >= start) composer.add(move, opener)
    onMove?.(composer)
  }
  return composer
}

/** A flow that does again what these moves did. */
export function composeFlow(
  all: Move[],
  { name, inputs: asked, tabId, from = 1 }: Wishes,
  redactor: Redactor,
): Composed {
  const moves = inTab(all, tabId)
  const counts: number[] = []
  compose(moves, 0, new DeclaredInputs(new Map(), moves, redactor), ({ steps }) => counts.push(steps.length))
  const start = counts.findIndex((count) => count >= from)
  if (start < 0) {
    const total = counts.at(-1) ?? 0
    const why =
      total > 0
        ? `There are only ${total} steps. Give a lower "from".`
        : `There is no step to save${tabId ? ' in that tab' : ''}. Do the job once first.`
    throw new ToolError('INVALID_ARGUMENT', why)
  }
  const inputs = new DeclaredInputs(asked, moves, redactor)
  const { steps, notes } = compose(moves, start, inputs)
  if (steps.length > LIMITS.flowSteps)
    throw new ToolError(
      'TOO_LARGE',
      `A flow can have at most 500 steps, and this has ${steps.length}. Save fewer with "from", or save one tab's steps.`,
    )
  const { secretNames, declarations } = inputs
  for (const [input, value] of asked) {
    const numbers = steps.flatMap(({ expect: _, ...step }, at) =>
      JSON.stringify(step).includes(`{{${input}}}`) ? at + 1 : [],
    )
    if (value.length <= SHORT_CHARS && numbers.length > 1)
      notes.push(
        `Steps ${numbers.join(', ')} all use ${input}. The value is short, so a step may contain it by chance. Check the file.`,
      )
  }
  if (secretNames.length > 0)
    notes.push(
      `No secret is written. A replay needs ${secretNames.join(', ')} in inputs, or a stored secret's name in the file.`,
    )
  return { flow: { version: 1, name, inputs: declarations, steps }, notes }
}
