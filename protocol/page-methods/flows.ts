import { z } from 'zod'
import { controlSchema } from '../envelope.ts'
import type { Pattern } from '../flows/pattern.ts'
import type { Target } from '../flows/step.ts'
import { messageText, viewText } from '../text-kinds.ts'
import { locatorSchema } from '../trace.ts'
import { method } from './method.ts'

export const FLOW_PAGE_METHODS = {
  /** Null unless exactly one element is meant. */
  describe: method<{ selector: string }>()(locatorSchema.nullable()),
  /** The first few that fit. `doubt` says why one that nearly fits was not taken. */
  findTarget: method<{ target: Target }>()(
    z.object({
      found: z.array(controlSchema.extend({ whole: viewText().optional() })),
      doubt: messageText().optional(),
    }),
  ),
  /** Whether the whole text of something visible fits, or with `isPart` a part of one. */
  says: method<{ pattern: Pattern; isPart: boolean }>()(z.boolean()),
  /** Starts or stops recording. A stop is answered once the worker has every gesture. */
  record: method<boolean>()(z.null()),
}
