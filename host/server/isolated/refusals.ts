import type { Result, ResultEvent } from '../../../protocol/result.ts'
import type { Refusal } from './network-policy.ts'

const TOLD_AT_ONCE = 3
const REMEMBERED = 200

function serverOf({ host, port }: Pick<Refusal, 'host' | 'port'>): string {
  return `${host.replace(/^\[|\]$/g, '')} ${port}`
}

function serverAt(address: string): string {
  if (!URL.canParse(address)) return ''
  const { hostname, port, protocol } = new URL(address)
  return serverOf({ host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) })
}

/** What the proxy has refused. To the browser that is a network failure like any other, so the cause is added here. */
export class Refusals {
  readonly #fresh = new Map<string, Refusal>()
  readonly #told = new Set<string>()
  /** The servers that pages have asked for. The rest is the browser's own traffic, and nothing to tell. */
  readonly #requested = new Set<string>()

  add(refusal: Refusal): void {
    this.#fresh.set(serverOf(refusal), refusal)
    for (const oldest of [...this.#fresh.keys()].slice(0, -REMEMBERED)) this.#fresh.delete(oldest)
  }

  noteRequested(origin: string): void {
    this.#requested.add(serverAt(origin))
  }

  /** The result with its true cause, and with an event for each site that has not been mentioned yet. */
  explain(result: Result, failedUrl: string | undefined): Result {
    const isFailed = result.error?.code === 'NAVIGATION_FAILED'
    const cause = isFailed ? this.#fresh.get(serverAt(failedUrl ?? '')) : undefined
    // The others stay, since word of a request can come after its refusal.
    const fresh = [...this.#fresh.values()].filter((refusal) => this.#requested.has(serverOf(refusal)))
    for (const refusal of fresh) this.#fresh.delete(serverOf(refusal))
    const untold = [...new Set(fresh.map(({ message }) => message))]
      .filter((message) => message !== cause?.message && !this.#told.has(message))
      .slice(0, TOLD_AT_ONCE)
    if (this.#told.size > REMEMBERED) this.#told.clear()
    for (const message of untold) this.#told.add(message)
    const events = [
      ...(result.events ?? []),
      ...untold.map((message): ResultEvent => ({ kind: 'blocked', text: message })),
    ]
    const error = cause ? { code: 'BLOCKED_BY_POLICY' as const, message: cause.message } : result.error
    return { ...result, error, events: events.length > 0 ? events : undefined }
  }
}
