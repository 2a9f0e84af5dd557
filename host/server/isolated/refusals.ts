import type { Result, ResultEvent } from '../../../protocol/result.ts'
import type { Refusal } from './network-policy.ts'

const TOLD_AT_ONCE = 3
const REMEMBERED = 200

function concerns({ host, port }: Refusal, address: string): boolean {
  if (!URL.canParse(address)) return false
  const url = new URL(address)
  const bare = (name: string): string => name.replace(/^\[|\]$/g, '')
  return bare(url.hostname) === bare(host) && Number(url.port || (url.protocol === 'https:' ? 443 : 80)) === port
}

/** What the proxy has refused. To the browser that is a network failure like any other, so the cause is added here. */
export class Refusals {
  readonly #fresh = new Map<string, Refusal>()
  readonly #told = new Set<string>()

  add(refusal: Refusal): void {
    if (this.#fresh.size < REMEMBERED) this.#fresh.set(refusal.message, refusal)
  }

  /** The result with its true cause, and with an event for each site that has not been mentioned yet. */
  explain(result: Result, failedUrl: string | undefined): Result {
    const fresh = [...this.#fresh.values()]
    this.#fresh.clear()
    const isFailed = result.error?.code === 'NAVIGATION_FAILED'
    const cause = isFailed ? fresh.find((refusal) => concerns(refusal, failedUrl ?? '')) : undefined
    const untold = fresh
      .filter((refusal) => refusal !== cause && !this.#told.has(refusal.message))
      .slice(0, TOLD_AT_ONCE)
    if (this.#told.size > REMEMBERED) this.#told.clear()
    for (const { message } of untold) this.#told.add(message)
    const events = [
      ...(result.events ?? []),
      ...untold.map(({ message }): ResultEvent => ({ kind: 'blocked', text: message })),
    ]
    const error = cause ? { code: 'BLOCKED_BY_POLICY' as const, message: cause.message } : result.error
    return { ...result, error, events: events.length > 0 ? events : undefined }
  }
}
