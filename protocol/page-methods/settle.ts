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
   * `since` is when the action began, by `Date.now()`, for a document that did not get its input.
   */
  settle: method<{ since?: number; withinMs: number; afterLoad: boolean; ended?: string[]; shortcut?: Shortcut }>()(
    z.object({
      isQuiet: z.boolean(),
      /** What the page has yet to do. If it is quiet, that is too far off to wait for. */
      pending: z.string().optional(),
      /** The input has changed some text. */
      hasAnswered: z.boolean().optional(),
      /** Why the browser did not send a form. */
      refusal: z.string().optional(),
      /** Requests since the last answer: those that the page does not wait for, those of its older timers, and the rest. */
      beacons: z.array(z.string()),
      polls: z.array(z.string()),
      requests: z.array(z.string()),
    }),
  ),
}
