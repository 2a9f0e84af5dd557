import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { LogEntry, Result } from '../../../protocol/result.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { consoleText, exceptionText } from '../cdp/console-text.ts'
import { LogSources } from '../cdp/log-sources.ts'
import type { RequestLog, RequestRecord } from '../cdp/request-log.ts'
import type { DebuggerSession } from '../cdp/session.ts'

/** `sources` are the addresses of the documents that it came from. */
type Line = { level: string; text: string; sources: string[] }
type Logged = { kind: 'console' | 'network'; entry: LogEntry; heardAt: number }

type LogBookDeps = {
  session: DebuggerSession
  requests: RequestLog
  redactor: Redactor
  isReadable(url: string): boolean
}

const LINE_CHARS = 1_000
const DIAGNOSTIC_TOKENS = 330
const LEVELS: Record<string, string> = { warning: 'warning', error: 'error', assert: 'error' }
const GAP = 'The console was not being watched for a while, so messages may be missing.'

/** What a tab has printed and requested. Lines and requests are counted apart, so neither pushes the other out. */
export class LogBook {
  readonly #deps: LogBookDeps
  readonly #lines: (Line & { heardAt: number })[] = []
  #diagnostics: (Line & { isTold: boolean })[] = []
  /** Attaching again replays what the page has printed so far. */
  #heardUntil = 0
  #replayedUntil = 0

  constructor(deps: LogBookDeps) {
    this.#deps = deps
    this.#listenTo(deps.session)
  }

  /** Oldest first, without what came from sites that are blocked now. It is masked again, for secrets known since. */
  get readable(): Logged[] {
    const { requests, redactor } = this.#deps
    const lines = this.#readableAmong(this.#lines).map(
      ({ level, text, heardAt }): Logged => ({
        kind: 'console',
        entry: { level, text: redactor.redact(text) },
        heardAt,
      }),
    )
    const requested = this.#readableAmong(requests.records).map((record) => this.#describe(record))
    return [...lines, ...requested].sort((one, other) => one.heardAt - other.heardAt)
  }

  #listenTo(session: DebuggerSession): void {
    const sources = new LogSources(session)
    session.on('Runtime.consoleAPICalled', ({ type, args, timestamp, executionContextId }, sessionId) =>
      this.#print(LEVELS[type] ?? type, consoleText(args), timestamp, sources.of(sessionId, executionContextId)),
    )
    session.on('Runtime.exceptionThrown', ({ exceptionDetails, timestamp }, sessionId) =>
      this.#print(
        'error',
        exceptionText(exceptionDetails),
        timestamp,
        sources.of(sessionId, exceptionDetails.executionContextId),
      ),
    )
    session.on('Log.entryAdded', ({ entry: { level, text, url = '', source, timestamp } }, sessionId) => {
      if (level === 'verbose' || url.endsWith('/favicon.ico')) return
      this.#print(
        level,
        source === 'network' ? `${url} ${text.replace('Failed to load resource: ', 'failed: ')}` : text,
        timestamp,
        [...sources.of(sessionId), source === 'network' ? '' : url],
      )
    })
    // This comes down the same channel as the messages, so those of the new document stay.
    session.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) this.#diagnostics = []
    })
    session.on('Inspector.detached', () => {
      this.#replayedUntil = this.#heardUntil
    })
  }

  /** Whether there is a diagnostic that no result has carried yet. */
  get hasUntold(): boolean {
    return this.#readableAmong(this.#diagnostics).some(({ isTold }) => !isTold)
  }

  noteGap(): void {
    if (this.#diagnostics.at(-1)?.text !== GAP) this.#print('warning', GAP, Date.now(), [])
  }

  /** The latest diagnostics of this document, or only those that no result has carried yet. */
  takeDiagnostics(which: 'all' | 'new'): Result['diagnostics'] {
    const chosen = this.#readableAmong(this.#diagnostics).filter(({ isTold }) => which === 'all' || !isTold)
    for (const diagnostic of chosen) diagnostic.isTold = true
    let most: number = LIMITS.messageChars
    const shown = (): { level: string; text: string }[] =>
      chosen.map(({ level, text }) => ({ level, text: this.#deps.redactor.clip(text, most) }))
    while (
      most > 20 &&
      estimateTokens(
        shown()
          .map(({ text }) => text)
          .join('\n'),
      ) > DIAGNOSTIC_TOKENS
    )
      most = Math.floor(most * 0.7)
    return chosen.length > 0 ? shown() : undefined
  }

  #print(level: string, line: string, at: number, sources: string[]): void {
    if (at <= this.#replayedUntil) return
    this.#heardUntil = Math.max(this.#heardUntil, at)
    const { redactor } = this.#deps
    const text = redactor.clip(foldSpace(redactor.cut(line, LINE_CHARS * 2)), LINE_CHARS)
    if (this.#lines.push({ level, text, sources, heardAt: performance.now() }) > LIMITS.logEntries) this.#lines.shift()
    if (level !== 'warning' && level !== 'error') return
    const others = this.#diagnostics.filter((earlier) => earlier.text !== text)
    this.#diagnostics = [...others, { level, text, isTold: false, sources }].slice(-LIMITS.diagnostics)
  }

  #describe({ method, url, status, error, heardAt }: RequestRecord): Logged {
    const address = this.#deps.redactor.redact(url)
    return {
      kind: 'network',
      entry: { text: `${method} ${address} ${error ?? status}`, url: address, status },
      heardAt,
    }
  }

  #readableAmong<Item extends { sources: string[] }>(items: readonly Item[]): Item[] {
    return items.filter(({ sources }) => sources.every(this.#deps.isReadable))
  }
}
