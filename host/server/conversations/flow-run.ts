import { basename, dirname } from 'node:path'
import { failure, ToolError } from '../../../protocol/errors.ts'
import type { FlowStep } from '../../../protocol/flows/step.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { ErrorCode, Reply, Result } from '../../../protocol/result.ts'
import { quote } from '../../../protocol/text.ts'
import { type Fields, marksOf, nameMarked } from '../../../protocol/tools/argument.ts'
import { type Call, declarationOf } from '../../../protocol/tools/index.ts'
import { parseCall } from '../../../protocol/tools/parse-call.ts'
import { adviceAt } from '../../flows/advice.ts'
import type { PlannedStep } from '../../flows/plan.ts'
import type { Disk } from '../../workspace/files/disk.ts'
import type { SavedFiles } from '../../workspace/files/saved-files.ts'
import type { CallRequest } from './run-call.ts'

export type FlowRunDeps = {
  disk: Disk
  files: SavedFiles
  /** An ordinary call, with its guards, its deadline and its record. */
  act(call: Call, flowStep: FlowStep): Promise<Reply>
  /** A call for our own sake. */
  look(call: Call): Promise<Reply>
}

/** Where a run has got to. One that goes on with `from` takes it up. */
export type FlowState = { tabs: Map<number, string>; savePaths: Map<string, string>; inputs: Map<string, string> }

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

function failed(code: ErrorCode, message: string, dispatched: boolean = false): Result {
  return { ok: false, error: { code, message }, dispatched }
}

/** Files are checked before the first step, so that a wrong path does not leave a job half done. */
export async function requireFiles(steps: PlannedStep[], disk: Disk): Promise<void> {
  for (const { tool, args } of steps.flatMap(({ call }) => call ?? [])) {
    for (const [name, value] of Object.entries(args)) {
      const { isSavePath, isReadPath } = marksOf(declarationOf(tool).shape[name])
      if (isSavePath || isReadPath) for (const path of [value].flat()) await disk.find(String(path))
    }
  }
}

/** One replay, from one step to the end or to the first doubt. */
export class FlowRun {
  readonly #request: CallRequest
  readonly #state: FlowState
  readonly #deps: FlowRunDeps
  readonly #kept: Pick<Result, 'table' | 'file' | 'partial'> & Required<Pick<Result, 'events'>> = { events: [] }
  readonly #savedPaths = new Set<string>()

  constructor(request: CallRequest, state: FlowState, deps: FlowRunDeps) {
    this.#request = request
    this.#state = state
    this.#deps = deps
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

  async #take({ call, flowStep, tab, opens }: PlannedStep): Promise<Result> {
    const { tabs } = this.#state
    if (!call) return failed('MANUAL_STEP', 'This step cannot be replayed.')
    const { shape, opensTab, savedPath } = declarationOf(call.tool)
    if (!tabs.has(tab) && !opensTab)
      return failed(
        'INVALID_ARGUMENT',
        `It works in the flow's tab ${tab}, which is not open. Pass that tab's ID as tabId.`,
      )
    const args: Fields = { ...call.args, [nameMarked(shape, 'isTab') ?? '']: tabs.get(tab) }
    const saveAs = nameMarked(shape, 'isSavePath')
    if (saveAs && typeof args[saveAs] === 'string') args[saveAs] = await this.#freePath(args[saveAs])
    const { result } = await this.#deps.act(parseCall(call.tool, args), flowStep)
    const { tabId, table, file, partial, events = [], answer } = result
    const [popup, path] = [
      events.find((event) => event.kind === 'popup' && event.tabId !== tabId)?.tabId,
      savedPath?.(result),
    ]
    if (tabId && opensTab) tabs.set(tab, tabId)
    if (opens && popup) tabs.set(opens, popup)
    if (path) this.#savedPaths.add(path)
    if (table || file)
      Object.assign(this.#kept, table ? { table: { ...table, rows: table.path ? [] : table.rows }, partial } : { file })
    this.#kept.events.push(...events.filter(({ kind }) => !result.ok || !/^(dialog|announced|clipboard)$/.test(kind)))
    if (!result.ok) return result
    if (answer && answer !== 'done')
      return failed(answer === 'waiting' ? 'APPROVAL_PENDING' : 'CANCELLED', `The user's answer is: ${answer}.`)
    return opens && !popup
      ? failed('UNEXPECTED', 'The flow expects a new tab, and none opened. Popups may be blocked.', true)
      : result
  }

  /** A file of an earlier run is never replaced. */
  async #freePath(given: string): Promise<string> {
    const { disk, files } = this.#deps
    const { stats } = await disk.find(given)
    const path =
      this.#state.savePaths.get(given) ??
      (stats?.kind === 'file' ? await files.freePath(disk, dirname(given), basename(given)) : given)
    this.#state.savePaths.set(given, path)
    return path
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
    const others = [...this.#savedPaths].filter((path) => path !== kept.table?.path && path !== kept.file?.path)
    const notes =
      others.length > 0
        ? [
            `Also saved: ${others
              .slice(0, NAMED_FILES)
              .map((path) => quote(path, LIMITS.urlChars))
              .join(', ')}.`,
          ]
        : undefined
    return { ...kept, events: events.length > 0 ? events.slice(-10) : undefined, notes }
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
