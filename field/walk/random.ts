import { createHash } from 'node:crypto'

/** Choices that follow from a seed. */
export class Random {
  readonly #seed: string
  #drawn = 0

  constructor(seed: string) {
    this.#seed = seed
  }

  /** From 0 up to, and without, 1. */
  share(): number {
    return (
      createHash('sha256')
        .update(`${this.#seed} ${this.#drawn++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    )
  }

  chance(probability: number): boolean {
    return this.share() < probability
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.share() * items.length)]
  }

  weighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item | undefined {
    const weights = items.map(weightOf)
    let left = this.share() * weights.reduce((sum, weight) => sum + weight, 0)
    return items.find((_, index) => {
      left -= weights[index] ?? 0
      return left < 0
    })
  }
}
