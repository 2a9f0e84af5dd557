/** A call that went unanswered may have given out refs, so this many are skipped. */
export const UNANSWERED_REFS: number = 1_000

/** One for a whole conversation, so that no ref is ever used twice. */
export type RefCounter = { nextRef: number }

/** Hands one document the numbers for its refs. */
export class RefRanges {
  readonly #counter: RefCounter
  readonly #given: [from: number, to: number][] | undefined

  /** Only a frame remembers its refs. Any other ref is taken to the top document. */
  constructor(counter: RefCounter, isFrame: boolean) {
    this.#counter = counter
    this.#given = isFrame ? [] : undefined
  }

  includes(ref: string): boolean {
    const number = Number(ref.slice(1))
    return this.#given?.some(([from, to]) => number >= from && number < to) ?? false
  }

  /** Sets numbers aside for a trip that `givesRefs`. `settle` takes back those that the page did not use. */
  reserve(givesRefs: boolean): { nextRef: number; settle(usedUpTo: number): void } {
    const counter = this.#counter
    const { nextRef } = counter
    if (!givesRefs) return { nextRef, settle: () => {} }
    counter.nextRef += UNANSWERED_REFS
    const settle = (usedUpTo: number): void => {
      if (counter.nextRef === nextRef + UNANSWERED_REFS) counter.nextRef = usedUpTo
      if (usedUpTo > nextRef) this.#given?.push([nextRef, usedUpTo])
    }
    return { nextRef, settle }
  }
}
