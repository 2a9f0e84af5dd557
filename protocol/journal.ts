import { z } from 'zod'
import { stepDetailsSchema, stepEventSchema, stepSchema } from './timeline.ts'
import { traceSchema } from './trace.ts'

/** It names the conversation's files, so it can hold no path. */
const conversationIdSchema = z.string().regex(/^[\w-]{1,64}$/)

const recordedConversationSchema = z.object({
  id: conversationIdSchema,
  name: z.string().optional(),
  label: z.string(),
  project: z.string().optional(),
  fromPanel: z.boolean().optional(),
})
export type RecordedConversation = z.infer<typeof recordedConversationSchema>

/** What a flow may want to expect again. */
const outcomeSchema = z.object({
  tabId: z.string().optional(),
  url: z.string().optional(),
  status: z.number().optional(),
  /** The new lines that read like a message. */
  lines: z.array(z.string()).optional(),
  openedTabs: z.array(z.string()).optional(),
  wasBusy: z.boolean().optional(),
  wasComplete: z.boolean().optional(),
  columns: z.array(z.string()).optional(),
})
export type Outcome = z.infer<typeof outcomeSchema>

/** One call. It is stored: a field may be added, and none may change its meaning. Secrets are masked throughout. */
export const journalRecordSchema = traceSchema.extend({
  version: z.literal(1),
  conversation: recordedConversationSchema,
  /** Grows within a conversation, also from one host to the next. */
  id: z.number(),
  at: z.number(),
  tool: z.string(),
  /** Absent if the call could not be parsed, since nothing then says which argument is a secret. */
  args: z.record(z.string(), z.unknown()).optional(),
  text: z.string(),
  /** Absent while it runs. */
  ok: z.boolean().optional(),
  code: stepSchema.shape.errorCode,
  dispatched: z.boolean().optional(),
  completed: z.number().optional(),
  requested: z.number().optional(),
  durationMs: z.number().optional(),
  /** What the user chose when the call asked them. */
  answers: z.array(z.string()).optional(),
  events: z.array(stepEventSchema).optional(),
  details: stepDetailsSchema.omit({ thumbnail: true }).optional(),
  hasPicture: z.boolean().optional(),
  savedPath: stepSchema.shape.savedPath,
  outcome: outcomeSchema.optional(),
})
export type JournalRecord = z.infer<typeof journalRecordSchema>

/** A conversation that has a record. */
const recordSummarySchema = recordedConversationSchema.extend({ updatedAt: z.number() })
export type RecordSummary = z.infer<typeof recordSummarySchema>

/** Whose history is wanted: the conversations with this name, or else those with this project. */
export const historyQuerySchema = z.object({ name: z.string().optional(), project: z.string().optional() })
export type HistoryQuery = z.infer<typeof historyQuerySchema>

const named = z.object({ conversationId: conversationIdSchema })

export const stepDetailsMethod = { params: named.extend({ stepId: z.number() }), result: stepDetailsSchema.nullable() }

/** What the panel asks of the journal. The worker only passes these on. */
export const JOURNAL_METHODS = {
  /** Oldest first. */
  steps: { params: named, result: z.array(stepSchema) },
  /** Newest first. */
  records: { params: z.null(), result: z.array(recordSummarySchema) },
  deleteRecord: { params: named, result: z.null() },
}
