import { z } from 'zod'
import { method, none } from './method.ts'

/**
 * Why a page with nothing left to do need not wait for another frame. `unseen`: nobody will look at this moment of it.
 * `clicked`: the last input was a click, and the frame after that counts.
 */
export type Shortcut = 'unseen' | 'clicked'

export const SETTLE_METHODS = {
  nextMutation: method<null>()(none),
  nextFrame: method<null>()(none),
  /** Until what has changed so far has left the page's compositor. */
  untilDrawn: method<null>()(none),
  /**
   * Resolves once the page has the answers from `ended` and has stopped reacting, or `withinMs` has run out.
   * `beacons` are requests that it has sent and does not wait for. `requests` are the others since the last answer.
   */
  settle: method<{ withinMs: number; afterLoad: boolean; ended?: string[]; shortcut?: Shortcut }>()(
    z.object({ isQuiet: z.boolean(), beacons: z.array(z.string()), requests: z.array(z.string()) }),
  ),
}
