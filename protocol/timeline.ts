import { z } from 'zod'
import { errorSchema } from './result.ts'
import { messageText, ownText } from './text-kinds.ts'

/** How many of a conversation's latest steps the panel shows, and how many of their pictures. */
export const TIMELINE_LIMITS = { steps: 5_000, thumbnails: 20 } as const

/** Something that happened on the way. `blocked` is set on what the user can allow for the conversation. */
export const stepEventSchema = z.object({
  text: messageText(),
  url: z.string().optional(),
  blocked: z.enum(['popups', 'downloads']).optional(),
})
export type StepEvent = z.infer<typeof stepEventSchema>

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
  events: z.array(stepEventSchema).optional(),
  /** The file that it has written. */
  savedPath: ownText().optional(),
})
export type TimelineStep = z.infer<typeof stepSchema>

/** A step that has begun, ended or gained something. It replaces the one with its ID. */
export const stepNotice = { params: z.object({ conversationId: z.string(), step: stepSchema }) }
export type StepNotice = z.infer<typeof stepNotice.params>

export const stepDetailsSchema = z.object({
  /** The arguments, a line each. */
  call: z.string(),
  /** The error's message, or the start of what the agent was shown. */
  outcome: z.string(),
  /** A small JPEG, as a data URL. */
  thumbnail: z.string().optional(),
})
export type StepDetails = z.infer<typeof stepDetailsSchema>
