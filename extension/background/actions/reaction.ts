import { LIMITS } from '../../../protocol/limits.ts'
import type { PageCall, Shortcut } from '../../../protocol/page-api.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Request, RequestWatch } from '../page/request-watch.ts'
import { BLOCK_CODES } from '../policy/site-access.ts'
import type { Tab } from '../tabs/tab.ts'
import { STILL_STARTING, unlessStarting } from './starting.ts'
import { traceWrites } from './writes.ts'

/** Kept back from the deadline, to read the page after waiting for it. An app that is starting is slow to answer. */
const READING_MS = { samePage: 1_000, newPage: 5_000 }
/** An app that is starting asks its server for something new at least this often. */
const STARTING_MS = 1_000
const FRAME_LOOK_MS = 100
/** The browser reports a request a moment after the page makes it, or never if the page's own policy stops it. */
const REQUEST_NEWS_MS = 100

/** In `pending`, these words say that a request is still open. */
export const NO_ANSWER: string = 'no answer yet'

/** Follows what a page does from just before an action, and waits for that to end. */
export class Reaction {
  shortcut: Shortcut | undefined
  /** What will be asked of the document that got the input, once it has reacted. */
  readonly prefetch: PageCall[] = []
  /** The input has changed some text. */
  hasAnswered = false
  readonly #op: Operation
  readonly #tab: Tab
  readonly #since = Date.now()
  readonly #topBefore: PageDocument | undefined
  readonly #requests: RequestWatch
  /** What the documents had yet to do when they were last asked. */
  #pending: string | undefined
  /** The addresses that have loaded since the action. */
  readonly #loaded: string[] = []

  /** `workerOrigin`: the site whose service worker makes the page's requests. */
  constructor(context: ToolContext, workerOrigin?: string) {
    const { op, tab } = context
    this.#op = op
    this.#tab = tab
    this.#topBefore = tab.documents.top
    this.#requests = tab.requests.watch(workerOrigin)
    tab.openings.reset()
    op.onEnd(() => {
      this.stop()
      traceWrites(op, this.writes)
    })
  }

  stop(): void {
    this.#requests.stop()
  }

  get hasNavigated(): boolean {
    return this.#tab.documents.top !== this.#topBefore
  }

  get writes(): Request[] {
    return this.#requests.writes
  }

  /** Waits until the page has reacted, and reports it if it is still busy. `actedIn` got the input. */
  async settle(actedIn?: PageDocument): Promise<void> {
    const isQuiet = await unlessStarting(this.#op, this.#tab, this.#wait(actedIn))
    const pending = isQuiet === undefined ? STILL_STARTING : isQuiet ? this.#pending : this.#unfinished()
    this.#op.report({ settled: pending ? false : undefined, pending })
    const { documents, requests } = this.#tab
    if (this.hasNavigated && requests.lastResponse && !documents.isNavigating && !documents.wasAborted) {
      const { status, contentType } = requests.lastResponse
      this.#op.report({ status, contentType })
    }
  }

  /** What was still under way when the time ran out. */
  #unfinished(): string {
    const { awaited } = this.#requests
    if (this.#isLoading()) return this.#hasReloaded() ? 'it keeps reloading' : 'it has not finished loading'
    if (awaited) {
      const isReadable = awaited.sources?.every((source) => !this.#tab.blockFor(source))
      return isReadable ? `${NO_ANSWER} to ${this.#op.redactor.quote(awaited.kind)}` : `a request has ${NO_ANSWER}`
    }
    if (this.#areFramesLoading()) return 'a frame has not finished loading'
    if (this.hasNavigated && this.#pending?.startsWith('a timer due')) return STILL_STARTING
    return this.#pending ?? (this.#tab.openings.isBusy ? 'a window or download is opening' : 'it keeps changing')
  }

  async #wait(actedIn: PageDocument | undefined): Promise<boolean> {
    const [op, tab] = [this.#op, this.#tab]
    const readingMs = (): number => (this.hasNavigated ? READING_MS.newPage : READING_MS.samePage)
    const left = (until: number): number => Math.min(until, op.endsAt - readingMs()) - Date.now()
    const loadedBy = (actedIn ? Date.now() : this.#since) + LIMITS.navigationMs
    let quietBy = Date.now() + LIMITS.settleMs
    const patience = (): number => left(Math.max(quietBy, Math.min(loadedBy, this.#startingUntil())))
    // Settling skips a site that has become blocked. The click's verdict is queued for it, so that is sent alone.
    if (actedIn?.block) await actedIn.flush(op)
    for (;;) {
      if (this.#isLoading()) {
        if (this.#hasReloaded()) return false
        await actedIn?.flush(op).catch(ignoring(op, 'STALE_FRAME'))
        if (!(await op.until(tab.changed, () => !this.#isLoading(), left(loadedBy)))) return false
        this.#loaded.push(tab.documents.top?.address.url ?? '')
        quietBy = Math.min(Date.now(), loadedBy) + LIMITS.settleMs
      }
      const isDrawn = await this.#drawn(actedIn, patience())
      this.#requests.endDirectAnswer()
      if (this.#isLoading() && left(loadedBy) > 0) continue
      if (isDrawn && !this.#isBusy() && !this.#requests.hasEnded) return true
      if (patience() <= 0) return false
      // Nothing tells of a frame that is removed while it loads, so for frames we also look now and then.
      const patienceMs = this.#areFramesLoading() ? Math.min(FRAME_LOOK_MS, patience()) : patience()
      if (await op.until(tab.changed, () => this.#isLoading() || !this.#isBusy(), patienceMs)) continue
      if (patience() <= 0) return false
      await tab.documents.all(op)
    }
  }

  /** False if something was still moving, or the document went away meanwhile. */
  async #drawn(actedIn: PageDocument | undefined, withinMs: number): Promise<boolean> {
    const op = this.#op
    const until = Date.now() + withinMs
    const top = await this.#tab.documents.main(op)
    const documents = new Set([...(actedIn && !actedIn.isGone ? [actedIn] : []), top])
    const ended = this.#requests.takeEnded()
    this.#pending = undefined
    for (const document of documents) {
      const afterLoad = document !== actedIn
      const shortcut = afterLoad || ended.length > 0 ? undefined : this.shortcut
      this.shortcut = undefined
      const params = { since: this.#since, withinMs: until - Date.now(), afterLoad, ended: ended.splice(0), shortcut }
      const quiet = document.call(op, 'settle', params, { prefetch: afterLoad ? [] : this.prefetch })
      const answer = await quiet.catch(
        ignoring(op, ...BLOCK_CODES, 'STALE_FRAME', 'FRAME_UNAVAILABLE', 'NAVIGATION_FAILED', 'URL_REFUSED'),
      )
      await op.until(this.#tab.changed, () => this.#requests.hasSeen(answer?.requests ?? []), REQUEST_NEWS_MS)
      const { beacons = [], polls = [] } = answer ?? {}
      const origin = URL.canParse(document.address.url) && new URL(document.address.url).origin
      // A request that may outlive the page is mostly for statistics, unless it is all that the input has led to.
      if (afterLoad || answer?.hasAnswered) this.#requests.ignore(beacons)
      this.#requests.disown([...polls, ...beacons.filter((url) => !url.startsWith(`${origin}/`))])
      this.#pending ??= answer?.pending
      this.hasAnswered ||= answer?.hasAnswered ?? false
      if (answer?.refusal) op.note(answer.refusal)
      if (answer?.isQuiet === false || document.isGone) return false
    }
    return true
  }

  #isLoading(): boolean {
    const { top, pending } = this.#tab.documents
    return (
      (pending.get(0)?.since ?? 0) >= this.#since || (this.hasNavigated && top !== undefined && top.stage !== 'loaded')
    )
  }

  #startingUntil(): number {
    const url = this.hasNavigated ? this.#tab.documents.top?.address.url : undefined
    return url && URL.canParse(url) ? this.#requests.lastNewsFrom(new URL(url).origin) + STARTING_MS : 0
  }

  /** A page may load itself once more, as after setting a cookie. One that goes on from there never comes to rest. */
  #hasReloaded(): boolean {
    const [before, last] = this.#loaded.slice(-2)
    return last !== undefined && last === before && this.#tab.documents.pending.get(0)?.url === last
  }

  #areFramesLoading(): boolean {
    const { pending, known } = this.#tab.documents
    return (
      [...pending.values()].some(({ since }) => since >= this.#since) ||
      known.some(({ createdAt, stage }) => createdAt >= this.#since && stage === 'committed')
    )
  }

  #isBusy(): boolean {
    return this.#requests.isBusy || this.#areFramesLoading() || this.#tab.openings.isBusy
  }
}
