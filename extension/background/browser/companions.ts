import {
  PAGE_METHODS,
  type PageAnswer,
  type PageCall,
  type PageMethod,
  type PageOutcome,
  type PageParams,
} from '../../../protocol/page-api.ts'
import type { Operation } from '../operation.ts'

export type Ahead = { call: PageCall; onAnswer(value: unknown): void }

/** The compiler cannot follow a method's name to its parameters through a type variable. */
export function callOf<Name extends PageMethod>(method: Name, params: PageParams<Name>): PageCall {
  return { method, params } as PageCall
}

export function readAnswer<Name extends PageMethod>(method: Name, value: unknown): PageAnswer<Name> {
  return PAGE_METHODS[method].answer.parse(value) as PageAnswer<Name>
}

function keyOf({ method, params }: PageCall): string {
  return JSON.stringify([method, params])
}

/** The way to a page costs more than most calls do there, so calls that are sure to follow each other share it. */
export class Companions {
  readonly #ahead = new WeakMap<Operation, Ahead[]>()
  #seen: { op: Operation; outcomes: Map<string, PageOutcome | undefined> } | undefined

  putAhead(op: Operation, ahead: Ahead): void {
    this.#ahead.set(op, [...(this.#ahead.get(op) ?? []), ahead])
  }

  /** For a trip that is about to leave, which outdates whatever the last one saw. */
  takeAhead(op: Operation): Ahead[] {
    const waiting = this.#ahead.get(op) ?? []
    this.#ahead.delete(op)
    this.#seen = undefined
    return waiting
  }

  /** What these looks saw holds only until the worker next waits for anything. */
  keepSeen(op: Operation, looks: PageCall[], outcomes: PageOutcome[]): void {
    if (looks.length === 0) return
    const seen = { op, outcomes: new Map(looks.map((look, index) => [keyOf(look), outcomes[index]])) }
    this.#seen = seen
    setTimeout(() => seen.outcomes.clear())
  }

  seenBy(op: Operation, look: PageCall): PageOutcome | undefined {
    return this.#seen?.op === op ? this.#seen.outcomes.get(keyOf(look)) : undefined
  }
}
