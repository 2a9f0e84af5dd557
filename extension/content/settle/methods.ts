import type { SETTLE_METHODS } from '../../../protocol/page-methods/settle.ts'
import type { Handlers } from '../link/handlers.ts'
import { nextFrame, untilDrawn } from './next-frame.ts'
import type { SettleContext } from './settle.ts'
import { settle } from './settle.ts'

export const SETTLE_HANDLERS: Handlers<SettleContext, typeof SETTLE_METHODS> = {
  nextMutation: ({ activity }) => activity.nextMutation(),
  nextFrame,
  untilDrawn,
  settle,
}
