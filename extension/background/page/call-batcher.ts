import {
  PAGE_METHODS,
  type PageAnswer,
  type PageCall,
  type PageMethod,
  type PageOutcome,
  type PageParams,
} from '../../../protocol/page-api.ts'
import type { Operation } from '../base/operation.ts'

type Queued = { call: PageCall; onAnswer(value: unknown): void }

/** The compiler cannot follow a method's name to its parameters through a type variable. */
export function callOf<Name extends PageMethod>(method: Name, params: PageParams<Name>): PageCall {
  return { method, params } as PageCall
}

export function readAnswer<Name extends PageMethod>(method: Name, value: unknown): PageAnswer<Name> {
  return PAGE_METHODS[method].answer.parse(value) as PageAnswer<Name>
}

function identityOf({ method, params }: PageCall): string {
  return JSON.stringify([method, params])
}

/**
 * A trip to the page costs more than most calls do there. So calls that are sure to follow each other share one: some
 * are queued to go ahead of the next call, and some are prefetched behind it.
 */
export class CallBatcher {
  readonly #queued = new Map<symbol, Queued[]>()
  #prefetched: { opId: symbol; outcomes: Map<string, PageOutcome | undefined> } | undefined

  /** A call that was prefetched is answered at once. Any other outdates what was. */
  enqueue(op: Operation, queued: Queued): void {
    const outcome = this.prefetched(op, queued.call)
    if (outcome && !outcome.error) {
      queued.onAnswer(outcome.value)
      return
    }
    this.#prefetched = undefined
    const { id } = op
    if (op.isFirst('queue', this)) op.onEnd(() => this.#queued.delete(id))
    this.#queued.set(id, [...(this.#queued.get(id) ?? []), queued])
  }

  /** For a trip that is about to leave, which outdates whatever the last one prefetched. */
  takeQueued(op: Operation): Queued[] {
    const waiting = this.#queued.get(op.id) ?? []
    this.#queued.delete(op.id)
    this.#prefetched = undefined
    return waiting
  }

  /** The outcomes hold only until the worker next waits for anything. */
  keepPrefetched(op: Operation, calls: PageCall[], outcomes: PageOutcome[]): void {
    if (calls.length === 0) return
    const kept = new Map(calls.map((call, index) => [identityOf(call), outcomes[index]]))
    this.#prefetched = { opId: op.id, outcomes: kept }
    setTimeout(() => kept.clear())
  }

  prefetched(op: Operation, call: PageCall): PageOutcome | undefined {
    return this.#prefetched?.opId === op.id ? this.#prefetched.outcomes.get(identityOf(call)) : undefined
  }
}
