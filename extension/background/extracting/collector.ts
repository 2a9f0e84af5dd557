import type { PageAnswer, PageMethod, PageParams } from '../../../protocol/page-api.ts'
import type { RowBatch } from '../../../protocol/page-methods/data.ts'
import { act } from '../actions/act.ts'
import { NO_ANSWER } from '../actions/reaction.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { documentFor } from '../reading/frames.ts'
import type { Collection } from '../tabs/collection.ts'
import type { Sink } from './sink.ts'
import { type Ending, type Shortfall, shortfallOf } from './verdict.ts'

/** Kept back from the deadline: to settle and save, and for a further page to load as well. */
const RESERVE_MS = { scrolling: 6_000, turning: 12_000 }
/** How long rows are waited for: when the page says that they are loading, and when it merely might bring some. */
const PATIENCE_MS = { loading: 8_000, doubtful: 1_500 }
const LOOK_MS = 50

const OUT_OF_TIME: Shortfall = { why: 'The call ran out of time.', goesOn: true }
const STILL_LOADING: Shortfall = { why: 'The page is still loading rows.', goesOn: true }
const LOST: Shortfall = {
  why: 'The list changed while it was read, and the last row that was taken is gone.',
  goesOn: false,
}

export type Click = (context: ToolContext, args: { selector: string }) => Promise<void>
type Deps = { context: ToolContext; sink: Sink; click: Click }

/** Walks through a list: down each page, and on to the next. */
export class Collector {
  readonly #context: ToolContext
  readonly #sink: Sink
  readonly #click: Click
  readonly #collection: Collection
  #hasWrapped = false
  #turnedAt = Date.now()

  constructor(collection: Collection, { context, sink, click }: Deps) {
    this.#collection = collection
    this.#context = context
    this.#sink = sink
    this.#click = click
  }

  /** Undefined if it has come to the end. */
  async run(): Promise<Shortfall | undefined> {
    const collection = this.#collection
    const { next } = collection.asked
    for (;;) {
      const before = collection.passed
      const wasTurned = collection.isTurning
      const stopped = (wasTurned ? await this.#arrive() : undefined) ?? (await this.#readPage())
      if (stopped) return stopped
      if (this.#hasWrapped) return this.#judge('wrapped')
      if (wasTurned) collection.failure = collection.passed === before ? this.#failureSinceTurn() : undefined
      if (next === undefined) return this.#judge('unasked')
      const control = await this.#ask('findNext', { ...collection.place, next, name: collection.nextName })
      if (control.state !== 'ready' || !control.ref)
        return this.#judge(control.state === 'disabled' ? 'disabled' : 'absent')
      if (wasTurned && collection.passed === before) return this.#judge('unchanged')
      if (this.#sink.whyFull) return { why: this.#sink.whyFull, goesOn: true }
      if (!this.#hasTime('turning')) return OUT_OF_TIME
      collection.nextName ??= control.name
      await this.#turn(control.ref)
    }
  }

  /** Whether the list is still as the last call left it. */
  async canGoOn(): Promise<boolean> {
    if (this.#collection.isTurning || !this.#collection.place.cursor) return true
    const peek = (scrolls: boolean): Promise<RowBatch> =>
      this.#ask('takeRows', {
        ...this.#collection.place,
        most: 0,
        mostChars: 0,
        scrolls,
        skipsBlank: false,
        checksOrder: true,
      })
    let { stop } = await peek(false)
    if (stop !== 'lost') return true
    await this.#scrolling(async () => {
      stop = (await peek(true)).stop
    })
    return stop !== 'lost'
  }

  async leave(): Promise<void> {
    await this.#ask('leaveList', null)
  }

  async #turn(ref: string): Promise<void> {
    const { op } = this.#context
    op.hasSentInput = false
    this.#turnedAt = Date.now()
    op.report({ status: undefined })
    try {
      await this.#click(this.#context, { selector: ref })
    } finally {
      this.#collection.isTurning = op.hasSentInput
      this.#collection.turns += Number(op.hasSentInput)
    }
  }

  #failureSinceTurn(): string | undefined {
    const failed = this.#context.tab.network.requests.records.findLast(
      ({ at, ms = 0, status = 0, error }) =>
        at + ms > this.#turnedAt && (status >= 400 || (error && !/ABORTED|BLOCKED/.test(error))),
    )
    return failed && (failed.status ? `with status ${failed.status}` : 'with no answer')
  }

  async #arrive(): Promise<Shortfall | undefined> {
    const { op } = this.#context
    const { place } = this.#collection
    const startedAt = Date.now()
    for (;;) {
      const { status = 200 } = op.findings
      if (status >= 400) return { why: `The next page came with status ${status}. Reload it first.`, goesOn: true }
      const { state, cursor } = await this.#ask('compareList', place)
      const isLate =
        Date.now() - startedAt >
          PATIENCE_MS[state === 'loading' || op.findings.settled === false ? 'loading' : 'doubtful'] ||
        !this.#hasTime('scrolling')
      if (state === 'new' || state === 'grown' || isLate) {
        if (state === 'loading') return STILL_LOADING
        if (state === 'gone')
          return { why: 'After a click on next, the page no longer shows this list. Look at it.', goesOn: true }
        place.cursor = cursor
        this.#collection.hasLeftPage ||= state === 'new'
        this.#collection.isTurning = false
        return undefined
      }
      await op.pause(LOOK_MS)
    }
  }

  async #readPage(): Promise<Shortfall | undefined> {
    const collection = this.#collection
    if (!collection.place.cursor && !(await this.#rewind())) return OUT_OF_TIME
    if (collection.passed === 0) collection.previous ??= (await this.#ask('judgeEnd', collection.place)).previous
    let batch = await this.#take(false)
    const isStopped = (): boolean =>
      this.#hasWrapped || !this.#hasTime('scrolling') || (batch.stop === 'full' && this.#sink.whyFull !== undefined)
    for (;;) {
      while (batch.stop === 'full' && !isStopped()) batch = await this.#take(false)
      if (!isStopped())
        await this.#scrolling(async () => {
          do batch = await this.#take(batch.stop !== 'full')
          while (batch.passed > 0 && !isStopped())
        })
      if (!isStopped()) batch = await this.#takeLate()
      if (this.#hasWrapped) return undefined
      if (isStopped()) return this.#sink.whyFull ? { why: this.#sink.whyFull, goesOn: true } : OUT_OF_TIME
      if (batch.passed > 0) continue
      const unfinished = this.#whyUnfinished(batch)
      if (unfinished || batch.stop !== 'blank') return unfinished
      collection.skipsBlank = true
    }
  }

  #whyUnfinished({ stop }: RowBatch): Shortfall | undefined {
    const isAwaitingServer = this.#context.op.findings.pending?.includes(NO_ANSWER)
    return stop === 'lost' ? LOST : stop === 'loading' || isAwaitingServer ? STILL_LOADING : undefined
  }

  /** A list may load earlier rows when it reaches its top. False if the time ran out. */
  async #rewind(): Promise<boolean> {
    let hasMoved = await this.#ask('rewindList', this.#collection.place)
    while (hasMoved && this.#hasTime('scrolling')) {
      await this.#scrolling(async () => {
        hasMoved = await this.#ask('rewindList', this.#collection.place)
      })
      hasMoved = (await this.#ask('rewindList', this.#collection.place)) || hasMoved
    }
    return !hasMoved
  }

  /** Looks for further rows once the page has reacted, for as long as there is reason to expect some. */
  async #takeLate(): Promise<RowBatch> {
    const { op } = this.#context
    const startedAt = Date.now()
    for (;;) {
      const batch = await this.#take(false)
      const isDoubtful = batch.stop !== 'drawn' || this.#collection.hasGrown || op.findings.settled === false
      const patienceMs = batch.stop === 'loading' ? PATIENCE_MS.loading : isDoubtful ? PATIENCE_MS.doubtful : 0
      this.#collection.hasGrown ||= batch.passed > 0
      if (
        batch.passed > 0 ||
        batch.stop === 'full' ||
        Date.now() - startedAt >= patienceMs ||
        !this.#hasTime('scrolling')
      )
        return batch
      await op.pause(LOOK_MS)
    }
  }

  async #take(scrolls: boolean): Promise<RowBatch> {
    const collection = this.#collection
    const batch = await this.#ask('takeRows', {
      ...collection.place,
      ...this.#sink.room,
      scrolls,
      skipsBlank: collection.skipsBlank,
    })
    const { columns, cursor, rows, opening, passed } = batch
    this.#hasWrapped ||= collection.turns > 1 && passed > 0 && opening !== undefined && opening === collection.opening
    if (this.#hasWrapped) return batch
    await this.#sink.add(rows)
    Object.assign(collection.place, { columns, cursor })
    if (passed > 0) collection.opening ??= opening
    if (collection.skipsBlank) collection.blanks += passed - rows.length
    if (collection.hasGrown && rows.length > 0) collection.skipsBlank = false
    collection.passed += passed
    collection.given += rows.length
    for (const cells of rows) for (const [index, cell] of cells.entries()) if (cell) collection.filled.add(index)
    if (batch.isCut) this.#context.op.note('Cells of more than 10,000 characters are cut, and end in an ellipsis.')
    return batch
  }

  async #judge(ending: Ending): Promise<Shortfall | undefined> {
    const extent = await this.#ask('judgeEnd', this.#collection.place)
    if (extent.pinned) this.#context.op.note('Rows that are pinned in place are left out. Use read to see them.')
    return shortfallOf(this.#collection, extent, ending)
  }

  /** Scrolling is input like any other: what it sets off is guarded, and waited for. */
  async #scrolling(work: () => Promise<void>): Promise<void> {
    await act(this.#context, await this.#current(), work, { onlyReads: true })
  }

  #hasTime(purpose: keyof typeof RESERVE_MS): boolean {
    return this.#context.op.endsAt - Date.now() > RESERVE_MS[purpose]
  }

  /** The document with the list, which a click on `next` may have replaced. */
  async #current(): Promise<PageDocument> {
    const { isGone, isTop, address } = this.#collection.document
    if (!isGone) return this.#collection.document
    const { op, tab } = this.#context
    const successor = isTop
      ? undefined
      : (await tab.documents.all(op)).find((one) => one.address.frameId === address.frameId)
    this.#collection.document = await documentFor(this.#context, {
      frameId: isTop ? undefined : (successor ?? this.#collection.document).frameId,
    })
    return this.#collection.document
  }

  async #ask<Name extends PageMethod>(method: Name, params: PageParams<Name>): Promise<PageAnswer<Name>> {
    return (await this.#current()).call(this.#context.op, method, params)
  }
}
