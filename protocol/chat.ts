import { z } from 'zod'
import { stepSchema } from './timeline.ts'

export const MESSAGE_CHARS: number = 100_000

/** "This page": the tab that the user was viewing when they pressed Send. */
export const pageContextSchema = z.object({ tabId: z.string(), url: z.string(), title: z.string() })
export type PageContext = z.infer<typeof pageContextSchema>

const statusSchema = z.enum(['pending', 'in_progress', 'completed', 'failed'])

/** These are stored in transcripts: a field may be added, and none may change its meaning. */
const entryBodySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('user'), text: z.string(), agentId: z.string(), page: pageContextSchema.optional() }),
  /** Markdown, which a page may have influenced. */
  z.object({ kind: z.literal('answer'), text: z.string() }),
  z.object({ kind: z.literal('thought'), text: z.string() }),
  /** A browser step, as the timeline told it. */
  z.object({ kind: z.literal('step'), step: stepSchema }),
  /** One of the agent's own tools. */
  z.object({ kind: z.literal('tool'), title: z.string(), status: statusSchema }),
  z.object({ kind: z.literal('plan'), items: z.array(z.object({ text: z.string(), status: statusSchema })) }),
  z.object({
    kind: z.literal('permission'),
    title: z.string(),
    detail: z.string().optional(),
    options: z.array(z.object({ id: z.string(), label: z.string(), allows: z.boolean() })),
    /** Absent while it waits, and null if the turn ended first. */
    chosen: z.string().nullable().optional(),
  }),
  z.object({ kind: z.literal('notice'), level: z.enum(['info', 'error']), text: z.string() }),
])
export type EntryBody = z.infer<typeof entryBodySchema>

/** A later entry with the same `id` replaces the earlier one, in its place. */
export const entrySchema = z.object({ id: z.string(), at: z.number(), body: entryBodySchema })
export type TranscriptEntry = z.infer<typeof entrySchema>

const agentChoiceSchema = z.object({
  id: z.string(),
  label: z.string(),
  /** Found on this machine, and not in the settings. */
  isDetected: z.boolean(),
})
export type AgentChoice = z.infer<typeof agentChoiceSchema>

const summarySchema = z.object({ conversationId: z.string(), title: z.string(), updatedAt: z.number() })
export type TranscriptSummary = z.infer<typeof summarySchema>

const named = z.object({ conversationId: z.string() })

/** What the panel asks of the host. The worker only passes these on. */
export const CHAT_METHODS = {
  agents: { params: z.null(), result: z.array(agentChoiceSchema) },
  /** Looks for a local Ollama, and gives its models. */
  findOllama: { params: z.null(), result: z.array(z.string()) },
  /** Adds one of those models to the settings. */
  addOllama: { params: z.object({ model: z.string() }), result: z.object({ agentId: z.string() }) },
  entries: { params: named, result: z.array(entrySchema) },
  permit: { params: named.extend({ entryId: z.string(), optionId: z.string() }), result: z.null() },
  /** Newest first. */
  transcripts: { params: z.null(), result: z.array(summarySchema) },
  exportTranscript: { params: named, result: z.object({ fileName: z.string(), markdown: z.string() }) },
  deleteTranscript: { params: named, result: z.null() },
}

export const chatEntryNotice = { params: named.extend({ entry: entrySchema }) }
