export type Request = {
  method: string
  url: string
  /** Method and path. Polling repeats these, with another query. */
  kind: string
  isRead: boolean
  /** When the browser began it. */
  at: number
  /** The addresses of the documents that it came from. */
  sources?: string[]
  /** Its status, or the browser's error, once it has ended. */
  outcome?: string
  /** The page that an action has led to sent it. */
  isOfNextPage?: boolean
}

export function isWrite(method: string): boolean {
  return !/^(GET|HEAD|OPTIONS)$/.test(method)
}

/** A read's address without its counters and clocks. */
function patternOf({ url }: Request): string {
  return url.replace(/\d{4,}/g, '')
}

/**
 * The requests that one action sets off. One that the page was already making by itself is polling, and is left out.
 * Some sites use one path for everything, so straight after the input a request is a poll only if its query matches too.
 */
export class RequestWatch {
  readonly stop: () => void
  readonly #polls: Request[]
  readonly #begun: Request[] = []
  readonly #open = new Set<Request>()
  readonly #writes = new Set<Request>()
  /** When each kind of request was first answered. */
  readonly #firstAnswers = new Map<string, number>()
  #ended: string[] = []
  #isDirectAnswer = true
  #hasPageChanged = false

  constructor(polls: Request[], stop: () => void) {
    this.#polls = polls
    this.stop = stop
  }

  get isBusy(): boolean {
    return this.#open.size > 0
  }

  /** Whether there are answers that the page has not yet been given time to draw. */
  get hasEnded(): boolean {
    return this.#ended.length > 0
  }

  /** The oldest request that is still waited for. */
  get awaited(): Request | undefined {
    return [...this.#open][0]
  }

  /** What may have changed something on a server, leaving out the page's polling. */
  get writes(): Request[] {
    return [...this.#writes]
  }

  /** When this origin last answered a request of a kind that the page had not made before. 0 if it never has. */
  lastNewsFrom(origin: string): number {
    return [...this.#firstAnswers].findLast(([kind]) => kind.includes(` ${origin}/`))?.[1] ?? 0
  }

  hasSeen(urls: string[]): boolean {
    return urls.every((url) => this.#begun.some((request) => request.url === url))
  }

  takeEnded(): string[] {
    return this.#ended.splice(0)
  }

  endDirectAnswer(): void {
    this.#isDirectAnswer = false
  }

  ignore(urls: string[]): void {
    for (const request of this.#open) if (urls.includes(request.url)) this.#open.delete(request)
    this.#ended = this.#ended.filter((url) => !urls.includes(url))
  }

  /** For requests that are none of the action's doing, or only tell another site about it. */
  disown(urls: string[]): void {
    this.ignore(urls)
    for (const request of this.#writes) if (urls.includes(request.url)) this.#writes.delete(request)
  }

  onNewPage(): void {
    this.#hasPageChanged = true
  }

  /** A form that is sent is waited for as a navigation. */
  onFormSent(request: Request): void {
    this.#writes.add(request)
  }

  onBegin(request: Request): void {
    const isAlike = (other: Request): boolean => request.isRead && patternOf(other) === patternOf(request)
    const earlier = this.#begun.filter((other) => request.isRead && other.url === request.url)
    const startsPolling =
      !this.#isDirectAnswer && (earlier.length > 1 || earlier.some((other) => this.#open.has(other)))
    const polls = this.#polls.filter(({ kind }) => kind === request.kind)
    const isPoll = this.#isDirectAnswer ? polls.some(isAlike) : polls.length > 0
    if (this.#hasPageChanged) request.isOfNextPage = true
    this.#begun.push(request)
    if (!isPoll && !startsPolling) this.#open.add(request)
    if (isWrite(request.method) && !isPoll) this.#writes.add(request)
  }

  onEnd(request: Request, isAnswered: boolean): void {
    if (!this.#open.delete(request) || !isAnswered) return
    this.#ended.push(request.url)
    if (!this.#firstAnswers.has(request.kind)) this.#firstAnswers.set(request.kind, Date.now())
  }
}
