import { z } from 'zod'
import { AGENT_METHODS } from './agent-setup.ts'
import { clip, foldSpace } from './text.ts'
import { messageText, ownText } from './text-kinds.ts'
import { stepSchema } from './timeline.ts'

/** "This page": the tab that the user was viewing when they pressed Send. */
const pageContextSchema = z.object({ tabId: ownText(), url: z.string(), title: z.string() })
export type PageContext = z.infer<typeof pageContextSchema>

/** The user's words stay as typed, since Retry and a resumed chat give them to the agent again. */
export const userMessageSchema = z.object({
  text: ownText(),
  page: pageContextSchema.optional(),
  /** The user was viewing a page that agents may not see. */
  isPageLeftOut: z.boolean().optional(),
  /** What the user had selected on that page. */
  selection: z.string().optional(),
  /** The names of attached files. */
  files: z.array(ownText()).optional(),
})
export type UserMessage = z.infer<typeof userMessageSchema>

/** `cached` is the part of `input` that the provider had kept from an earlier request. */
const tokensSchema = z.object({ input: z.number(), cached: z.number(), output: z.number() })
export type Tokens = z.infer<typeof tokensSchema>

const turnEndSchema = z.object({
  outcome: z.enum(['finished', 'stopped', 'failed']),
  ms: z.number().optional(),
  tokens: tokensSchema.optional(),
})
export type TurnEnd = z.infer<typeof turnEndSchema>

const statusSchema = z.enum(['pending', 'in_progress', 'completed', 'failed'])

/** These are stored in transcripts: a field may be added, and none may change its meaning. */
const entryBodySchema = z.discriminatedUnion('kind', [
  /** `agentId` is the name under which the agent was listed. */
  userMessageSchema.extend({ kind: z.literal('user'), agentId: ownText() }),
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
  z.object({
    kind: z.literal('notice'),
    level: z.enum(['info', 'error']),
    text: messageText(),
    /** On the first entry of a turn that Retry began: the name of its agent. */
    retriedWith: ownText().optional(),
    /** On the last entry of a turn, whose text may be empty. */
    end: turnEndSchema.optional(),
  }),
])
export type EntryBody = z.infer<typeof entryBodySchema>

/** A later entry with the same `id` replaces the earlier one, in its place. */
export const entrySchema = z.object({ id: ownText(), at: z.number(), body: entryBodySchema })
export type TranscriptEntry = z.infer<typeof entrySchema>

/** The name of the agent whose turn this entry begins, if it begins one. */
export function answererOf(body: EntryBody): string | undefined {
  return body.kind === 'user' ? body.agentId : body.kind === 'notice' ? body.retriedWith : undefined
}

const TITLE_CHARS = 60

/** Whether a chat still has the name that it was given when it was made. */
export function isUnnamed(label: string): boolean {
  return /^Conversation \d+$/.test(label)
}

/** A chat that the user has not named goes by its first message. */
export function titleFrom(message: string): string {
  return clip(foldSpace(message), TITLE_CHARS)
}

const summarySchema = z.object({ conversationId: z.string(), title: z.string(), updatedAt: z.number() })
export type TranscriptSummary = z.infer<typeof summarySchema>

const named = z.object({ conversationId: z.string() })

/** What the panel asks of the host. The worker only passes these on. */
export const CHAT_METHODS = {
  ...AGENT_METHODS,
  /** `takesPieces` says that this extension understands a `chatEntry` notice with an `offset`. */
  entries: { params: named.extend({ takesPieces: z.boolean().optional() }), result: z.array(entrySchema) },
  permit: { params: named.extend({ entryId: z.string(), optionId: z.string() }), result: z.null() },
  /** The newest `most` in which the name or the messages have each word of `query`. */
  transcripts: { params: z.object({ query: z.string(), most: z.number() }).nullable(), result: z.array(summarySchema) },
  /** One piece of a file. The first, at offset 0, gives the name under which the others follow. */
  attach: {
    params: named.extend({ name: z.string(), size: z.number(), offset: z.number(), base64: z.string() }),
    result: z.object({ name: z.string() }),
  },
  /** Has the system open a file that a step of this conversation has saved, or the folder that it is in. */
  openSaved: { params: named.extend({ path: z.string(), isFolder: z.boolean() }), result: z.null() },
  detach: { params: named.extend({ name: z.string() }), result: z.null() },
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
