import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { LogEntry, Result } from '../../../protocol/result.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { Operation } from '../base/operation.ts'
import { ConsoleFloods } from '../cdp/console-floods.ts'
import { type Exchange, hasFailed, isQuietLoad, type RequestLog, type RequestRecord } from '../cdp/request-log.ts'
import { type ConsoleDeps, ConsoleLog, type Line } from './console-log.ts'
import type { Logged } from './listing.ts'
import { exchangeText, requestEntry, startOfAnswer, staysWithApp } from './request-text.ts'
import { briefStack, framesOf } from './stack.ts'

type LogBookDeps = Omit<ConsoleDeps, 'nextNumber'> & {
  requests: RequestLog
  isIsolated: boolean
  isReadable(url: string): boolean
  /** Whether only other conversations have a call running. */
  areOthersAtWork(): boolean
}

const LINE_CHARS = 1_000
const STACK_CHARS = 600
const ANSWER_CHARS = 200
const DIAGNOSTIC_TOKENS = 330
/** How long a result waits for source maps, and how long `logs` does. */
const EXPLAIN_MS = { result: 1_500, logs: 5_000 }
const REPLY_MS = 500
const EXPLAINED_LINES = 60
const MOST_MARKS = 50
const GAP = 'The console was not being watched for a while, so messages may be missing.'

function isProblem({ level }: Line): boolean {
  return level === 'warning' || level === 'error'
}

/** What a tab has printed and requested. Lines and requests are counted apart, so neither pushes the other out. */
export class LogBook {
  readonly #deps: LogBookDeps
  readonly #console: ConsoleLog
  readonly #floods: ConsoleFloods
  readonly #marks: (Logged & { sources: string[] })[] = []
  #diagnostics: { line: Line; key: string; isTold: boolean; isExplained?: boolean }[] = []
  #address = ''

  constructor(deps: LogBookDeps) {
    this.#deps = deps
    const nextNumber = (): number => deps.requests.nextNumber()
    this.#console = new ConsoleLog({ ...deps, nextNumber }, (line) => this.#onLine(line))
    this.#floods = new ConsoleFloods(deps.session, deps.areOthersAtWork, () => this.#console.expectReplay())
    // This comes down the same channel as the messages, so those of the new document stay.
    deps.session.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.#onNewPage(frame.url))
  }

  /** Oldest first, without what came from sites that are blocked now. It is masked again, for secrets known since. */
  get readable(): Logged[] {
    const { requests, redactor } = this.#deps
    const lines = this.#console.lines.filter(this.#isReadable).map(
      (line): Logged => ({
        number: line.number,
        kind: 'console',
        entry: this.#lineEntry(line),
        isFailure: line.level === 'error',
        isEcho: this.#requestOf(line) !== undefined,
      }),
    )
    const requested = requests.records.filter(this.#isReadable).map(
      (record): Logged => ({
        number: record.number,
        kind: 'network',
        entry: requestEntry(record, requests.isMocked(record), redactor),
        isFailure: hasFailed(record),
        isQuietLoad: isQuietLoad(record),
      }),
    )
    return [...lines, ...requested, ...this.#marks.filter(this.#isReadable)].sort(
      (one, other) => one.number - other.number,
    )
  }

  /** Whether there is a diagnostic that no result has carried yet. */
  get hasUntold(): boolean {
    return this.#diagnostics.some(({ line, isTold }) => !isTold && this.#isReadable(line))
  }

  noteGap(): void {
    if (this.#diagnostics.at(-1)?.key !== GAP) this.#console.warn(GAP)
  }

  /** Takes up a console that was shut out because it flooded. */
  async catchUp(op: Operation): Promise<void> {
    if (!this.#floods.isMuted) return
    await this.#waitFor(op, REPLY_MS, [this.#floods.listenAgain()])
    this.noteGap()
  }

  /** Gets the source places and the servers' answers that a developer's new diagnostics should carry. */
  async explainDiagnostics(op: Operation): Promise<void> {
    const fresh = this.#diagnostics.filter(({ line, isExplained }) => !isExplained && this.#console.isDevelopers(line))
    for (const diagnostic of fresh) diagnostic.isExplained = true
    await this.#waitFor(
      op,
      EXPLAIN_MS.result,
      fresh.map(({ line }) => this.#explain(line)),
    )
  }

  /** The same for these entries, on any site. */
  async explainEntries(op: Operation, entries: LogEntry[]): Promise<void> {
    const ids = new Set(entries.map(({ id }) => id))
    const lines = this.#console.lines.filter(({ number }) => ids.has(`c${number}`)).slice(-EXPLAINED_LINES)
    const explaining = lines.map((line) => (isProblem(line) ? this.#explain(line) : this.#console.readObjects(line)))
    await this.#waitFor(op, EXPLAIN_MS.logs, explaining)
  }

  /** The latest diagnostics of this document, or only those that no result has carried yet. */
  takeDiagnostics(which: 'all' | 'new'): Result['diagnostics'] {
    const { redactor } = this.#deps
    const chosen = this.#diagnostics.filter(
      ({ line, isTold }) => (which === 'all' || !isTold) && this.#isReadable(line),
    )
    for (const diagnostic of chosen) diagnostic.isTold = true
    const texts = chosen.map(({ line }) => {
      const most = line.message.hasStack || line.requestId ? STACK_CHARS : LIMITS.messageChars
      return { level: line.level, text: redactor.clip(this.#lineEntry(line).text, most) }
    })
    for (let most = STACK_CHARS; texts.length > 0; most = Math.floor(most * 0.7)) {
      const shown = texts.map(({ level, text }) => ({ level, text: redactor.clip(text, most) }))
      if (most <= 20 || estimateTokens(shown.map(({ text }) => text).join('\n')) <= DIAGNOSTIC_TOKENS) return shown
    }
    return undefined
  }

  /** One entry with its `detail`. Lines and requests never share a number, so the letter may be left out. */
  async whole(op: Operation, id: string, query: string | undefined): Promise<LogEntry> {
    const number = Number(/^\s*[#cr]?(\d+)\s*$/i.exec(id)?.[1])
    const isWanted = (item: Line | RequestRecord): boolean => item.number === number && this.#isReadable(item)
    const line = this.#console.lines.find(isWanted)
    const record = line ? this.#requestOf(line) : this.#deps.requests.records.find(isWanted)
    if (record) return this.#wholeRequest(op, record, query)
    if (!line) throw new ToolError('NOT_FOUND', "This tab's log has no entry with that id now. Use logs without id.")
    await this.#waitFor(op, EXPLAIN_MS.logs, [this.#explain(line)])
    const whole = line.message.whole()
    let detail = op.redactor.redact(whole)
    while (estimateTokens(detail) > LIMITS.viewTokens)
      detail = op.redactor.clip(detail, Math.floor(detail.length * 0.9))
    if (/…[\]}]*$/.test(detail)) op.report({ partial: 'The entry is too long to show whole.' })
    return { ...this.#lineEntry(line), detail }
  }

  readonly #isReadable = ({ sources }: { sources: string[] }): boolean => sources.every(this.#deps.isReadable)

  async #wholeRequest(op: Operation, record: RequestRecord, query: string | undefined): Promise<LogEntry> {
    const { requests, redactor, sourceMaps, isDeveloperTab } = this.#deps
    const exchange = this.#exchangeOf(record)
    const frames = framesOf(exchange?.caller?.frames)
    await this.#waitFor(op, EXPLAIN_MS.logs, [exchange?.bodyKept, sourceMaps.resolve(frames, exchange?.caller?.child)])
    const entry = requestEntry(record, requests.isMocked(record), redactor)
    if (!isDeveloperTab)
      throw new ToolError(
        'BLOCKED_BY_POLICY',
        'Headers and bodies are kept only in previews and isolated conversations. Open your app with open_server.',
      )
    if (!exchange) {
      const why = record.exchange
        ? 'it went to another site, which is not approved or did not share it with the page'
        : 'the debugger was not attached at the time'
      throw new ToolError('BLOCKED_BY_POLICY', `This request's headers and bodies cannot be shown, since ${why}.`)
    }
    const { text, partial } = exchangeText(exchange, redactor, query)
    op.report({ partial })
    return { ...entry, detail: frames.length > 0 ? `sent${briefStack(frames)}\n${text}` : text }
  }

  #exchangeOf(record: RequestRecord): Exchange | undefined {
    const { isIsolated, isReadable, requests } = this.#deps
    const mayShow = isIsolated || requests.isReplacedByMock(record) || staysWithApp(record)
    return mayShow && isReadable(record.url.replace(/^ws/, 'http')) ? record.exchange : undefined
  }

  /** Outside a developer tab, the console and the log have different IDs for a request. */
  #requestOf({ requestId, message }: Line): RequestRecord | undefined {
    const { requests } = this.#deps
    const isMeant = (record: RequestRecord): boolean =>
      hasFailed(record) && message.brief(false).startsWith(`${record.url} `)
    return requestId ? (requests.withId(requestId) ?? requests.records.findLast(isMeant)) : undefined
  }

  async #explain(line: Line): Promise<void> {
    await Promise.all([this.#console.explain(line), this.#requestOf(line)?.exchange?.bodyKept])
  }

  async #waitFor(op: Operation, ms: number, work: (Promise<unknown> | undefined)[]): Promise<void> {
    const left = Math.min(ms, op.endsAt - Date.now() - REPLY_MS)
    if (work.length > 0 && left > 0) await op.within(left, Promise.allSettled(work))
  }

  #lineEntry(line: Line): LogEntry {
    const { redactor, requests } = this.#deps
    const record = this.#requestOf(line)
    const exchange = record && this.#exchangeOf(record)
    const answer = exchange && startOfAnswer(exchange, redactor, ANSWER_CHARS)
    const mark = record && requests.isMocked(record) ? ' (mocked)' : ''
    // Chrome names only the address, which a GET may well have loaded.
    const method = record && record.method !== 'GET' ? `${record.method} ` : ''
    const said = `${method}${line.message.brief(isProblem(line))}${mark}${answer ? `, answer: ${answer}` : ''}`
    const text = redactor.clip(foldSpace(redactor.cut(said, LINE_CHARS * 2)), LINE_CHARS)
    return { id: `c${line.number}`, at: line.at, level: line.level, text }
  }

  #onLine(line: Line): void {
    if (!isProblem(line)) return
    const key = line.message.brief(false)
    const others = this.#diagnostics.filter((earlier) => earlier.key !== key)
    this.#diagnostics = [...others, { line, key, isTold: false }].slice(-LIMITS.diagnostics)
  }

  /** The mark goes before the request that brought the page. */
  #onNewPage(url: string): void {
    const { requests, redactor, isReadable } = this.#deps
    this.#diagnostics = []
    const last = requests.records.findLast(({ kind }) => kind === 'page')
    const isItsRequest = last?.url === url && last.number > Math.ceil(this.#marks.at(-1)?.number ?? 0)
    const where = isReadable(url) ? redactor.clip(withoutCredentials(url), LIMITS.nameChars) : 'another site'
    const text = url === this.#address ? '--- reloaded ---' : `--- navigated to ${where} ---`
    this.#address = url
    const number = isItsRequest ? last.number - 0.5 : requests.nextNumber()
    const sources = isReadable(url) ? [url] : []
    if (this.#marks.push({ number, kind: 'mark', entry: { at: Date.now(), text }, sources }) > MOST_MARKS)
      this.#marks.shift()
  }
}
