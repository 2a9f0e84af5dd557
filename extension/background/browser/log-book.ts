import { LIMITS } from '../../../protocol/limits.ts'
import type { LogEntry, Result } from '../../../protocol/result.ts'
import { clip, estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { consoleText, exceptionText } from './console-text.ts'
import type { DebuggerSession } from './debugger.ts'
import { LogSources } from './log-sources.ts'

type Diagnostic = { level: string; text: string; isTold: boolean; sources: string[] }
/** `sources` are the addresses of the documents that it came from. */
export type Logged = LogEntry & { kind: 'console' | 'network'; sources: string[] }

const LINE_CHARS = 1_000
const DIAGNOSTIC_TOKENS = 330
const LEVELS: Record<string, string> = { warning: 'warning', error: 'error', assert: 'error' }
const GAP = 'The console was not being watched for a while, so messages may be missing.'

/** What a tab has printed and requested. */
export class LogBook {
  readonly #entries: Logged[] = []
  readonly #isOpenSite: (url: string) => boolean
  #diagnostics: Diagnostic[] = []
  /** Attaching again replays what the page has printed so far. */
  #heardUntil = 0
  #replayedUntil = 0

  constructor(isOpenSite: (url: string) => boolean) {
    this.#isOpenSite = isOpenSite
  }

  /** All but the entries of sites that are closed now. */
  get readable(): Logged[] {
    return this.#entries.filter(({ sources }) => sources.every(this.#isOpenSite))
  }

  listenTo(session: DebuggerSession): void {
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

  noteGap(): void {
    if (this.#diagnostics.at(-1)?.text !== GAP) this.#print('warning', GAP, Date.now(), [])
  }

  addRequest(
    {
      method,
      url,
      statusCode,
      error,
    }: {
      method: string
      url: string
      statusCode?: number
      error?: string
    },
    sources: string[],
  ): void {
    const address = clip(url, LIMITS.urlChars)
    this.#add({
      kind: 'network',
      text: `${method} ${address} ${error ?? statusCode}`,
      url: address,
      status: statusCode,
      sources,
    })
  }

  /** The latest diagnostics of this document, or only those that no result has carried yet. */
  takeDiagnostics(which: 'all' | 'new'): Result['diagnostics'] {
    const chosen = this.#diagnostics.filter(
      ({ isTold, sources }) => (which === 'all' || !isTold) && sources.every(this.#isOpenSite),
    )
    for (const diagnostic of chosen) diagnostic.isTold = true
    let most: number = LIMITS.messageChars
    const shown = (): { level: string; text: string }[] =>
      chosen.map(({ level, text }) => ({ level, text: clip(text, most) }))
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
    const text = clip(foldSpace(line.slice(0, LINE_CHARS * 2)), LINE_CHARS)
    this.#add({ kind: 'console', level, text, sources })
    if (level !== 'warning' && level !== 'error') return
    const others = this.#diagnostics.filter((earlier) => earlier.text !== text)
    this.#diagnostics = [...others, { level, text, isTold: false, sources }].slice(-LIMITS.diagnostics)
  }

  #add(entry: Logged): void {
    if (this.#entries.push(entry) > LIMITS.logEntries) this.#entries.shift()
  }
}
