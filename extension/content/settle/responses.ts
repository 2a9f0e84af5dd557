import type { Scope } from '../dom/scope.ts'
import type { ProbeLink } from '../link/probe-link.ts'

// The worker sees requests end in the browser. The page has each answer a little later, and draws it later still.

/** The page never hears of an answer whose body it does not read, so waiting for that needs a limit. */
const HANDOVER_MS = 60
const REMEMBERED = 200

/** The latest addresses, with one more as the browser will request it. */
function withAddress(urls: string[], address: string): string[] {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined
  return url && /^https?:$/.test(url.protocol) ? [...urls.slice(-20), url.href] : urls
}

/** The requests that the page's scripts have sent, and the responses that have reached them. */
export class Responses {
  /** The addresses from which the page has had a whole answer. */
  readonly #answered = new Set<string>()
  readonly #observer = new PerformanceObserver((list) => this.#note(list.getEntries()))
  #beacons: string[] = []
  #requests: string[] = []
  #polls: string[] = []
  /** What the action has asked for, which is no poll even if the page polls the same address. */
  #asked: string[] = []
  #since = 0
  #onAnswer: (() => void) | undefined

  constructor(scope: Scope, probe: ProbeLink) {
    this.#observer.observe({ type: 'resource' })
    scope.onEnd(() => this.#observer.disconnect())
    probe.on('beacon', (url) => {
      this.#beacons = withAddress(this.#beacons, url)
    })
    probe.on('request', (url) => this.#onRequest(url))
    probe.on('timedRequest', (detail) => {
      const url = detail.slice(detail.indexOf(' ') + 1)
      // The timer was running before the action.
      if (Number.parseFloat(detail) < this.#since) this.#polls = withAddress(this.#polls, url)
      else this.#onRequest(url)
    })
  }

  forget(): void {
    this.#observer.takeRecords()
    this.#answered.clear()
    this.#requests = []
    this.#polls = []
    this.#asked = []
    this.#since = performance.now()
  }

  /** What has been sent since this was last asked. */
  takeSent(): { beacons: string[]; requests: string[]; polls: string[] } {
    const polls = this.#polls.splice(0).filter((url) => !this.#asked.includes(url))
    return { beacons: this.#beacons.splice(0), requests: this.#requests.splice(0), polls }
  }

  async untilHandedOver(urls: string[]): Promise<void> {
    this.#note(this.#observer.takeRecords())
    await new Promise<void>((resolve) => {
      setTimeout(resolve, HANDOVER_MS)
      this.#onAnswer = () => urls.every((url) => this.#answered.has(url)) && resolve()
      this.#onAnswer()
    })
    this.#onAnswer = undefined
    for (const url of urls) this.#answered.delete(url)
    // Reading a body takes the page a few more tasks.
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: HANDOVER_MS / 4 }))
  }

  #onRequest(url: string): void {
    this.#requests = withAddress(this.#requests, url)
    this.#asked = withAddress(this.#asked, url)
  }

  #note(entries: PerformanceEntry[]): void {
    if (this.#answered.size > REMEMBERED) this.#answered.clear()
    for (const { name } of entries) this.#answered.add(name)
    this.#onAnswer?.()
  }
}
