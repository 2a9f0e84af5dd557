import { z } from 'zod'
import { errorSchema } from './result.ts'
import { messageText, ownText } from './text-kinds.ts'

/** How much of a conversation's timeline is kept. Older steps go first, and before that their details and pictures. */
export const TIMELINE_LIMITS = { steps: 5_000, details: 200, thumbnails: 20 } as const

/** One call, in plain words. All of its text may have come from a page, and secrets are masked. */
export const stepSchema = z.object({
  /** Grows within a conversation. */
  id: z.number(),
  tool: ownText(),
  /** Such as "Clicking Save", then "Clicked Save" or "Could not click Save". */
  text: messageText(),
  startedAt: z.number(),
  /** Absent while it runs. */
  durationMs: z.number().optional(),
  errorCode: errorSchema.shape.code.optional(),
  hasThumbnail: z.boolean().optional(),
  /** What happened on the way. `blocked` is set on what the user can allow for the conversation. */
  events: z
    .array(
      z.object({
        text: messageText(),
        url: z.string().optional(),
        blocked: z.enum(['popups', 'downloads']).optional(),
      }),
    )
    .optional(),
})
export type TimelineStep = z.infer<typeof stepSchema>

export const stepDetailsSchema = z.object({
  /** The arguments, a line each. */
  call: z.string(),
  /** The error's message, or the start of what the agent was shown. */
  outcome: z.string(),
  /** A small JPEG, as a data URL. */
  thumbnail: z.string().optional(),
})
export type StepDetails = z.infer<typeof stepDetailsSchema>
