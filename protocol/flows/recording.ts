import { z } from 'zod'
import { locatorSchema, traceSchema } from '../trace.ts'

/** One thing that the user did by hand, as the tool that would do it. A secret field's value never leaves the page. */
export const gestureSchema = z.object({
  tool: z.enum(['click', 'fill', 'select', 'press_key', 'drag', 'point', 'open']),
  args: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  target: locatorSchema.optional(),
  other: locatorSchema.optional(),
  isSecret: z.boolean().optional(),
})
export type Gesture = z.infer<typeof gestureSchema>

/**
 * When the user did something, and the tab's address then, if the top document says it. Word of a gesture may reach the
 * worker after its requests, dialogs and navigations have.
 */
export const momentSchema = z.object({ at: z.number(), url: z.string().optional() })
export type Moment = z.infer<typeof momentSchema>

/** A gesture with all that followed it, once the next has begun. */
export const recordedStepSchema = gestureSchema.pick({ tool: true, args: true }).extend({
  tabId: z.string(),
  url: z.string(),
  trace: traceSchema,
})
export type RecordedStep = z.infer<typeof recordedStepSchema>
