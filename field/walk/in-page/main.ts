import type { Address, Held, List, Look, Sighted, Undrawn } from '../sightings.ts'
import { Census } from './census.ts'
import { describeHeld } from './held.ts'
import { describeList, findLists, findUndrawn } from './lists.ts'
import { Sight } from './sight.ts'
import { resolve } from './tree.ts'

/** The observer's part in a page. It runs in a world of its own, and only reads. */
class Eyes {
  readonly #sight = new Sight()
  #held: Element | undefined
  #census: Census | undefined

  look(isThorough: boolean): Look {
    return this.#sight.look(isThorough)
  }

  hold(address: Address, avoided: string[]): Held | undefined {
    const found = resolve(address)
    this.#held = found.length === 1 ? found[0] : undefined
    this.#sight.targets.clear()
    return this.held(avoided)
  }

  held(avoided: string[] = []): Held | undefined {
    return this.#held && describeHeld(this.#held, this.#sight.targets, avoided)
  }

  /** Holds one of the lists on screen. `share` is from 0 to 1, and says which. */
  holdList(share: number): List | undefined {
    const lists = findLists()
    this.#held = lists[Math.floor(share * lists.length)]
    return this.#held && describeList(this.#held)
  }

  undrawn(): Undrawn[] {
    return findUndrawn(this.#held)
  }

  beginCensus(...controls: Node[]): Sighted[] {
    this.#census = new Census(controls)
    return this.strike([])
  }

  strike(listed: Address[]): Sighted[] {
    return this.#census?.strike(listed) ?? []
  }
}

if (window === top) Object.assign(globalThis, { eyes: new Eyes() })
