import { LIMITS } from '../../../protocol/limits.ts'

export type RequestRecord = {
  /** Chrome's ID of the request, the same through its redirects. */
  id: string
  /** When we heard of its end, by `performance.now()`, which orders it among the console's lines. */
  heardAt: number
  method: string
  url: string
  status?: number
  error?: string
  /** The addresses of the documents that it came from. */
  sources: string[]
}

/** A tab's latest finished requests, oldest first. */
export class RequestLog {
  readonly #records: RequestRecord[] = []

  get records(): readonly RequestRecord[] {
    return this.#records
  }

  add(record: Omit<RequestRecord, 'heardAt'>): void {
    if (this.#records.push({ ...record, heardAt: performance.now() }) > LIMITS.logEntries) this.#records.shift()
  }
}
