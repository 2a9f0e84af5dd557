import { failure, ToolError } from '../../../protocol/errors.ts'
import type { FlowStep } from '../../../protocol/flows/step.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { ErrorCode, Reply, Result } from '../../../protocol/result.ts'
import { quote } from '../../../protocol/text.ts'
import { type Fields, nameMarked } from '../../../protocol/tools/argument.ts'
import { type Call, declarationOf } from '../../../protocol/tools/index.ts'
import { parseCall } from '../../../protocol/tools/parse-call.ts'
import { adviceAt } from '../../flows/advice.ts'
import type { PlannedStep } from '../../flows/plan.ts'
import { type FlowFileDeps, type FlowFileState, FlowFiles } from './flow-files.ts'
import type { CallRequest } from './run-call.ts'

export type FlowRunDeps = FlowFileDeps & {
  /** An ordinary call, with its guards, its deadline and its record. */
  act(call: Call, flowStep: FlowStep): Promise<Reply>
  /** A call for our own sake. */
  look(call: Call): Promise<Reply>
}

/** Where a run has got to. One that goes on with `from` takes it up. */
export type FlowState = FlowFileState & { tabs: Map<number, string>; inputs: Map<string, string> }

/** After these the tab cannot be looked at, or a look would only wait again. */
const NO_VIEW: ErrorCode[] = [
  'CANCELLED',
  'PAUSED',
  'ENDED',
  'TAB_CLOSED',
  'UNKNOWN_TAB',
  'TAB_CRASHED',
  'APPROVAL_PENDING',
  'CONNECTION_LOST',
  'DIALOG_OPEN',
]
const NAMED_FILES = 5
const MOST_TOLD = 10

function failed(code: ErrorCode, message: string, dispatched: boolean = false): Result {
  return { ok: false, error: { code, message }, dispatched }
}

/** One replay, from one step to the end or to the first doubt. */
export class FlowRun {
  readonly #request: CallRequest
  readonly #state: FlowState
  readonly #deps: FlowRunDeps
  readonly #files: FlowFiles
  readonly #kept: Pick<Result, 'table' | 'file'> & Required<Pick<Result, 'events'>> = { events: [] }
  /** What the steps said about the tables and files that they gave. */
  readonly #doubts = { partial: new Set<string>(), notes: new Set<string>() }

  constructor(request: CallRequest, state: FlowState, deps: FlowRunDeps) {
    this.#request = request
    this.#state = state
    this.#deps = deps
    this.#files = new FlowFiles(state, deps)
  }

  async run(steps: PlannedStep[], from: number): Promise<Result> {
    const { signal, options, answerBy, onProgress } = this.#request
    const endsAt = options.isPatient
      ? Number.POSITIVE_INFINITY
      : (answerBy ?? Date.now() + LIMITS.mcpCallMs) - LIMITS.flowWaitMs
    const requested = steps.length
    let last: Result = { ok: true }
    for (const [completed, step] of [...steps.entries()].slice(from - 1)) {
      const startedAt = Date.now()
      onProgress({ completed, requested })
      if (signal.aborted)
        last = failed(
          'CANCELLED',
          signal.reason instanceof ToolError ? signal.reason.message : 'The call was cancelled.',
        )
      else if (startedAt > endsAt && completed >= from)
        last = failed('TIMEOUT', 'The call ran out of time before this step began.')
      else last = await this.#take(step).catch((error: unknown) => ({ ...failure(error), dispatched: false }))
      await this.#picture(step, completed + 1, Date.now() - startedAt, last)
      if (!last.ok) return { ...(await this.#stopAt(step, completed + 1, requested, last)), completed, requested }
    }
    const { tabId = this.#state.tabs.get(1), url, title } = last
    return { ok: true, tabId, url, title, completed: requested, requested, ...this.#gathered() }
  }

  async #take({ call, flowStep, tab, opens, inputs }: PlannedStep): Promise<Result> {
    const { tabs } = this.#state
    if (!call) return failed('MANUAL_STEP', 'This step cannot be replayed.')
    const { shape, opensTab, savedPath } = declarationOf(call.tool)
    if (!tabs.has(tab) && !opensTab)
      return failed(
        'INVALID_ARGUMENT',
        `It works in the flow's tab ${tab}, which is not open. Pass that tab's ID as tabId.`,
      )
    const args: Fields = {
      ...(await this.#files.argumentsOf(call, inputs.length > 0)),
      [nameMarked(shape, 'isTab') ?? '']: tabs.get(tab),
    }
    const { result } = await this.#deps.act(parseCall(call.tool, args), flowStep)
    const { tabId, table, file, events = [], answer } = result
    const [popup, path] = [
      events.find((event) => event.kind === 'popup' && event.tabId !== tabId)?.tabId,
      savedPath?.(result),
    ]
    if (tabId && opensTab) tabs.set(tab, tabId)
    if (opens && popup) tabs.set(opens, popup)
    if (path) this.#state.saved.add(path)
    if (table || file) this.#keepData(result)
    this.#kept.events.push(...events.filter(({ kind }) => !result.ok || !/^(dialog|announced|clipboard)$/.test(kind)))
    if (!result.ok) return result
    if (answer && answer !== 'done')
      return failed(answer === 'waiting' ? 'APPROVAL_PENDING' : 'CANCELLED', `The user's answer is: ${answer}.`)
    return opens && !popup
      ? failed('UNEXPECTED', 'The flow expects a new tab, and none opened. Popups may be blocked.', true)
      : result
  }

  #keepData({ table, file, partial, notes = [] }: Result): void {
    Object.assign(this.#kept, table ? { table: { ...table, rows: table.path ? [] : table.rows } } : { file })
    if (partial) this.#doubts.partial.add(partial)
    for (const note of notes) this.#doubts.notes.add(note)
  }

  async #picture({ tab }: PlannedStep, number: number, ms: number, { error }: Result): Promise<void> {
    const { options, signal, onStep } = this.#request
    const tabId = this.#state.tabs.get(tab)
    if (!options.wantsPictures || signal.aborted) return
    const canLook = tabId !== undefined && !(error && NO_VIEW.includes(error.code))
    const shot = canLook ? await this.#deps.look({ tool: 'screenshot', args: { tabId } }) : undefined
    onStep?.({ number, ms, picture: shot?.imageData })
  }

  #gathered(): Partial<Result> {
    const { events, ...kept } = this.#kept
    const others = [...this.#state.saved].filter((path) => path !== kept.table?.path && path !== kept.file?.path)
    const named = others.slice(0, NAMED_FILES).map((path) => quote(path, LIMITS.urlChars))
    const notes = [...(named.length > 0 ? [`Also saved: ${named.join(', ')}.`] : []), ...this.#doubts.notes]
    return {
      ...kept,
      partial: [...this.#doubts.partial].join(' ') || undefined,
      events: events.length > 0 ? events.slice(-MOST_TOLD) : undefined,
      notes: notes.length > 0 ? notes.slice(0, MOST_TOLD) : undefined,
    }
  }

  async #stopAt(step: PlannedStep, number: number, total: number, result: Result): Promise<Result> {
    const { error = { code: 'INTERNAL', message: '' }, dispatched = false, diagnostics } = result
    const tabId = this.#state.tabs.get(step.tab)
    const isStopped = /^(CANCELLED|PAUSED|ENDED)$/.test(error.code)
    const canLook = tabId !== undefined && !NO_VIEW.includes(error.code) && !this.#request.signal.aborted
    const view = canLook ? (await this.#deps.look({ tool: 'inspect', args: { tabId } })).result : undefined
    const advice = adviceAt({ number, total, dispatched, isManual: !step.call })
    const message = `Step ${number}, ${step.words(quote)}: ${error.message}${isStopped ? '' : ` ${advice}`}`
    const { url, title, page, overrides } = view ?? {}
    return {
      ok: false,
      error: { ...error, message },
      dispatched,
      tabId,
      url,
      title,
      page,
      overrides,
      diagnostics: view?.diagnostics ?? diagnostics,
      ...this.#gathered(),
    }
  }
}
