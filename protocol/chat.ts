import { z } from 'zod'
import { messageText, ownText } from './text-kinds.ts'
import { stepSchema } from './timeline.ts'

/** "This page": the tab that the user was viewing when they pressed Send. */
export const pageContextSchema = z.object({ tabId: ownText(), url: z.string(), title: z.string() })
export type PageContext = z.infer<typeof pageContextSchema>

const statusSchema = z.enum(['pending', 'in_progress', 'completed', 'failed'])

/** These are stored in transcripts: a field may be added, and none may change its meaning. */
const entryBodySchema = z.discriminatedUnion('kind', [
  /** The user's words stay as typed, since Retry and a resumed chat give them to the agent again. */
  z.object({ kind: z.literal('user'), text: ownText(), agentId: ownText(), page: pageContextSchema.optional() }),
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
    options: z.array(z.object({ id: ownText(), label: z.string(), allows: z.boolean() })),
    /** Absent while it waits, and null if the turn ended first. */
    chosen: ownText().nullable().optional(),
  }),
  z.object({ kind: z.literal('notice'), level: z.enum(['info', 'error']), text: messageText() }),
])
export type EntryBody = z.infer<typeof entryBodySchema>

/** A later entry with the same `id` replaces the earlier one, in its place. */
export const entrySchema = z.object({ id: ownText(), at: z.number(), body: entryBodySchema })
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
  /** `takesPieces` says that this extension understands a `chatEntry` notice with an `offset`. */
  entries: { params: named.extend({ takesPieces: z.boolean().optional() }), result: z.array(entrySchema) },
  permit: { params: named.extend({ entryId: z.string(), optionId: z.string() }), result: z.null() },
  /** Newest first. */
  transcripts: { params: z.null(), result: z.array(summarySchema) },
  exportTranscript: { params: named, result: z.object({ fileName: z.string(), markdown: z.string() }) },
  deleteTranscript: { params: named, result: z.null() },
}

/** With `offset`, the entry holds only a piece of a streamed text: that which begins there. */
export const chatEntryNotice = { params: named.extend({ entry: entrySchema, offset: z.number().optional() }) }
export type EntryNotice = z.infer<typeof chatEntryNotice.params>

/** The entry as it stands after a notice. Undefined if that continues a text whose start is not known. */
export function entryAfter(
  known: TranscriptEntry | undefined,
  { entry, offset }: Omit<EntryNotice, 'conversationId'>,
): TranscriptEntry | undefined {
  if (offset === undefined || !('text' in entry.body)) return entry
  if (!known || !('text' in known.body)) return undefined
  return { ...entry, body: { ...entry.body, text: known.body.text.slice(0, offset) + entry.body.text } }
}
