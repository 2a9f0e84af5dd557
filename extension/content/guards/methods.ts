import type { GUARD_METHODS } from '../../../protocol/page-methods/guards.ts'
import type { Handlers } from '../link/handlers.ts'
import type { GuardsContext } from './context.ts'
import { removeForeignFrames } from './foreign-frames.ts'
import { handBack, userEdits } from './user-input.ts'

export const GUARD_HANDLERS: Handlers<GuardsContext, typeof GUARD_METHODS> = {
  handBack,
  userEdits,
  removeForeignFrames,
}
