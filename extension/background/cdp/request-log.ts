import type { Protocol } from 'devtools-protocol'
import { LIMITS } from '../../../protocol/limits.ts'

export type Headers = Protocol.Network.Headers
export type Body = { text: string; isCut: boolean }

/** What only the debugger tells of a request, so only a developer tab has it. */
export type Exchange = {
  requestHeaders(): Headers
  responseHeaders(): Headers
  mimeType?: string
  hasRequestBody: boolean
  requestBody?: Body
  responseBody?: Body
  /** Resolves once the start of the answer is kept, or will not be. */
  bodyKept?: Promise<unknown>
  /** A WebSocket's latest messages. */
  messages?: string[]
  /** The code that sent it, and the session that this ran in. */
  caller?: { frames: Protocol.Runtime.CallFrame[]; child: string | undefined }
  isFromServiceWorker?: boolean
}

export type RequestRecord = {
  /** What `logs` calls it. */
  number: number
  /** Chrome's ID of the request, the same through its redirects. */
  id: string
  /** When it began, in epoch milliseconds. */
  at: number
  /** An `asset` is a script, style sheet, image or font. */
  kind: 'page' | 'data' | 'socket' | 'asset'
  method: string
  url: string
  status?: number
  error?: string
  /** Undefined while there is no answer. */
  ms?: number
  bytes?: number
  isClosed?: boolean
  /** The addresses of the documents that it came from. */
  sources: string[]
  exchange?: Exchange
}

/** A page that withdraws a request, or leaves, has not failed. */
export function hasFailed({ status = 0, error, url }: RequestRecord): boolean {
  return !url.endsWith('/favicon.ico') && (status >= 400 || (error !== undefined && error !== 'net::ERR_ABORTED'))
}

export function isQuietLoad(record: RequestRecord): boolean {
  return record.kind === 'asset' && record.ms !== undefined && record.status !== undefined && !hasFailed(record)
}

/** A tab's latest requests, in the order in which they began. */
export class RequestLog {
  readonly #records: RequestRecord[] = []
  /** Each with whether the mock took the server's place, or only delayed it. */
  readonly #mocked = new Map<string, boolean>()
  #lastNumber = 0

  get records(): readonly RequestRecord[] {
    return this.#records
  }

  /** Console lines take their numbers from here too, which puts both in one order. */
  nextNumber(): number {
    return ++this.#lastNumber
  }

  /** The caller completes the record as it learns more. A dev server's modules make way first. */
  begin(begun: Omit<RequestRecord, 'number'>): RequestRecord {
    const record = { ...begun, number: this.nextNumber() }
    if (this.#records.push(record) > LIMITS.logEntries) {
      const quiet = this.#records.filter(isQuietLoad)
      this.#records.splice(quiet[0] && quiet.length > LIMITS.logEntries / 2 ? this.#records.indexOf(quiet[0]) : 0, 1)
    }
    return record
  }

  /** Its latest hop. */
  withId(id: string | undefined): RequestRecord | undefined {
    return this.#records.findLast((record) => record.id === id)
  }

  /** This may be known before the request itself is. */
  markMocked(id: string, isReplaced: boolean): void {
    this.#mocked.set(id, isReplaced)
    if (this.#mocked.size > LIMITS.logEntries) this.#mocked.delete(this.#mocked.keys().next().value ?? '')
  }

  isReplacedByMock({ id }: RequestRecord): boolean {
    return this.#mocked.get(id) === true
  }

  isMocked({ id }: RequestRecord): boolean {
    return this.#mocked.has(id)
  }
}
