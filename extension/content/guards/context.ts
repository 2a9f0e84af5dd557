import type { LocateContext } from '../locate/context.ts'
import type { Driver } from './driver.ts'
import type { HeldFile } from './held-file.ts'

/** The part of the session that it takes to keep the agent's doings apart from the user's. */
export type GuardsContext = LocateContext & {
  readonly driver: Driver
  readonly heldFile: HeldFile
  /** What the user last typed into each field. */
  readonly userTyped: Map<Element, string>
  /** The frames of other extensions that we keep from loading. */
  readonly emptiedFrames: Set<Element>
}
