import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { isLoopbackUrl } from '../../../protocol/urls.ts'
import type { LogSources } from '../cdp/log-sources.ts'
import { type Contents, readLogged } from '../cdp/logged-objects.ts'
import type { DebuggerSession } from '../cdp/session.ts'
import { Message } from './message.ts'
import type { SourceMaps } from './source-maps.ts'
import { framesOf } from './stack.ts'

export type Line = {
  number: number
  at: number
  level: string
  message: Message
  /** The addresses of the documents that it came from. */
  sources: string[]
  child?: string
  /** The debugger's ID of the request whose failure it tells of. */
  requestId?: string
  objectsRead?: Promise<unknown>
}

export type ConsoleDeps = {
  session: DebuggerSession
  sources: LogSources
  sourceMaps: SourceMaps
  redactor: Redactor
  isDeveloperTab: boolean
  nextNumber(): number
}

const LEVELS: Record<string, string> = { warning: 'warning', error: 'error', assert: 'error' }
const MOST_READS_AT_ONCE = 20
/** A form's handler throws, and the page reloads. Its scripts are taken for the same ones, if so little time has passed. */
const SAME_CODE_MS = 3_000

/** What a tab has printed and thrown. */
export class ConsoleLog {
  readonly lines: Line[] = []
  readonly #deps: ConsoleDeps
  readonly #onLine: (line: Line) => void
  /** Attaching again replays what the page has printed so far. */
  #heardUntil = 0
  #replayedUntil = 0
  /** The number of the last line of the page before this one. */
  #lastOfEarlierPage = 0
  #reads = 0

  constructor(deps: ConsoleDeps, onLine: (line: Line) => void) {
    this.#deps = deps
    this.#onLine = onLine
    const { session, sources, redactor } = deps
    session.on('Runtime.consoleAPICalled', ({ type, args, timestamp: at, executionContextId, stackTrace }, child) => {
      const message = new Message(args, framesOf(stackTrace?.callFrames), redactor)
      this.#add({ level: LEVELS[type] ?? type, at, message, sources: sources.of(child, executionContextId), child })
    })
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: details, timestamp: at }, child) => {
      const message = Message.ofException(details, redactor)
      this.#add({ level: 'error', at, message, sources: sources.of(child, details.executionContextId), child })
    })
    session.on('Log.entryAdded', ({ entry }, child) => {
      const { level, text, url = '', source, timestamp: at, networkRequestId } = entry
      if (level === 'verbose' || url.endsWith('/favicon.ico')) return
      const isOfRequest = source === 'network'
      const message = this.#plain(
        isOfRequest ? `${url} ${text.replace('Failed to load resource: ', 'failed: ')}` : text,
      )
      const from = [...sources.of(child), isOfRequest ? '' : url]
      this.#add({ level, at, message, sources: from, requestId: isOfRequest ? networkRequestId : undefined })
    })
    session.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) this.#lastOfEarlierPage = this.lines.at(-1)?.number ?? 0
    })
    session.on('Inspector.detached', () => this.expectReplay())
  }

  expectReplay(): void {
    this.#replayedUntil = this.#heardUntil
  }

  /** Whether it is from an app that is being written. Other sites' lines cost nothing until `logs` asks for them. */
  isDevelopers({ sources }: Line): boolean {
    return this.#deps.isDeveloperTab || sources.some(isLoopbackUrl)
  }

  warn(text: string): void {
    this.#add({ level: 'warning', at: Date.now(), message: this.#plain(text), sources: [] })
  }

  readObjects(line: Line, isLate: boolean = true): Promise<unknown> {
    const read = async (id: string): Promise<Contents | undefined> => {
      const contents = await readLogged(this.#deps.session, id, line.child)
      if (this.isDevelopers(line)) return contents
      // What a signed-in site logs may hold far more than it shows.
      return contents?.stacks[0] ? { text: '', stacks: [contents.stacks[0]] } : undefined
    }
    line.objectsRead ??= line.message.readObjects(read, isLate)
    return line.objectsRead
  }

  /** Reads its objects, and finds its places in the source. */
  async explain(line: Line): Promise<void> {
    await this.readObjects(line)
    const isOfThisCode = line.number > this.#lastOfEarlierPage || Date.now() - line.at < SAME_CODE_MS
    if (isOfThisCode) await this.#deps.sourceMaps.resolve(line.message.frames, line.child)
  }

  #plain(value: string): Message {
    return new Message([{ type: 'string', value }], [], this.#deps.redactor)
  }

  #add(heard: Omit<Line, 'number'>): void {
    if (heard.at <= this.#replayedUntil) return
    this.#heardUntil = Math.max(this.#heardUntil, heard.at)
    const line = { ...heard, at: Math.round(heard.at), number: this.#deps.nextNumber() }
    if (this.lines.push(line) > LIMITS.logEntries) this.lines.shift()
    if (line.message.hasUnreadObjects && this.#reads < MOST_READS_AT_ONCE && this.isDevelopers(line)) {
      this.#reads++
      void this.readObjects(line, false).finally(() => this.#reads--)
    }
    this.#onLine(line)
  }
}
