import type { Spot } from '../../../protocol/page-api.ts'
import type { Gesture } from '../policy/risk.ts'

/** Input that a tool is about to send, as the site's restrictions need to know it. */
export type Step = {
  /** `edit` only puts text in a field, and `upload` gives files to the page. */
  gesture: Gesture | 'edit' | 'upload'
  /** What goes before the control's name on the user's card, such as "click" or "press Enter in". */
  doing: string
  /** By default, the element that the action holds. */
  at?: Spot
  /** The options or the files that it would pick. */
  choices?: string[]
}
