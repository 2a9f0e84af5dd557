import { z } from 'zod'
import { conversationInfoSchema } from '../../../protocol/browser-link.ts'
import { emulationSchema } from '../../../protocol/emulation.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { GROUP_COLORS, grantSchema, questionSchema } from '../../../protocol/panel-link.ts'
import { loadedFilesSchema, tabKindSchema } from '../../../protocol/result.ts'
import { mockSchema } from '../../../protocol/tools/developer-tools.ts'
import { keptSecretSchema } from '../policy/vault.ts'

// What outlives the service worker. Chrome empties session storage when the browser quits or the extension updates.

const heldKeySchema = z.object({ key: z.string(), code: z.string(), windowsVirtualKeyCode: z.number() })

const heldInputSchema = z.object({
  key: heldKeySchema.optional(),
  /** Those that went down before `key`, in that order. */
  earlierKeys: z.array(heldKeySchema).optional(),
  button: z.object({ button: z.enum(['left', 'right', 'middle']), x: z.number(), y: z.number() }).optional(),
})
export type HeldInput = z.infer<typeof heldInputSchema>

const previewRecordSchema = z.object({
  origin: z.string(),
  /** What the present document has loaded. Empty in a server preview. */
  files: loadedFilesSchema,
  /** Shown as `verified`: the agent has looked at the present document. */
  isChecked: z.boolean(),
})
export type PreviewRecord = z.infer<typeof previewRecordSchema>

/** Where a tab of the user's was before it was shared. */
const placeSchema = z.object({
  windowId: z.number(),
  index: z.number(),
  pinned: z.boolean(),
  group: z
    .object({ id: z.number(), title: z.string().optional(), color: z.enum([...GROUP_COLORS, 'grey']) })
    .optional(),
})
export type Place = z.infer<typeof placeSchema>

const tabRecordSchema = z.object({
  id: z.string(),
  chromeId: z.number(),
  conversationId: z.string(),
  kind: tabKindSchema,
  /** False only while the agent opened the tab and has merely read it, and the user has never viewed it. */
  stays: z.boolean(),
  /** A tab that never got into the group cannot be dragged out of it. */
  grouped: z.boolean(),
  /** Names the events between the two scripts in each page. */
  channel: z.string(),
  held: heldInputSchema,
  emulation: emulationSchema.optional(),
  mocks: z.array(mockSchema).optional(),
  preview: previewRecordSchema.optional(),
  place: placeSchema.optional(),
  /** The origins that it showed when the user handed it over. */
  sharedAt: z.array(z.string()).optional(),
  /** Chrome's ID of the split view that it is in. */
  splitId: z.number().optional(),
})
export type TabRecord = z.infer<typeof tabRecordSchema>

/** What a tab is for. It is fixed when the tab opens. */
export type Purpose = Pick<TabRecord, 'kind' | 'preview'>

/** What a question is about: all that the next worker needs to act on its answer. */
const matterSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('site'), origin: z.string() }),
  z.object({ kind: z.enum(['upload', 'download']), site: z.string(), files: z.array(z.string()) }),
  z.object({ kind: z.literal('help'), tabId: z.string(), message: z.string() }),
  z.object({
    kind: z.literal('step'),
    tabId: z.string().optional(),
    print: z.string(),
    answeredAt: z.number().optional(),
  }),
])
export type Matter<Kind = string> = Extract<z.infer<typeof matterSchema>, { kind: Kind }>

const storedQuestionSchema = z.object({
  matter: matterSchema,
  question: questionSchema,
  answer: z.string().optional(),
  stepId: z.number().optional(),
})
export type StoredQuestion = z.infer<typeof storedQuestionSchema>

const conversationRecordSchema = z.object({
  info: conversationInfoSchema,
  color: z.enum(GROUP_COLORS),
  groupId: z.number().optional(),
  nextRef: z.number(),
  closedTabs: z.array(z.string()),
  isPaused: z.boolean().optional(),
  /** When the user pressed Stop, until a call has been told. */
  stoppedAt: z.number().optional(),
  /** It has no tabs and takes no calls, and lasts until its agent leaves or the user lets that start again. */
  isEndedByUser: z.boolean().optional(),
  hasCalled: z.boolean().optional(),
  /** What the user does in its tabs goes to the journal. */
  isRecording: z.boolean().optional(),
  /** From then on, captures show its secret fields as dots. */
  hasUsedStoredSecret: z.boolean().optional(),
  questions: z.array(storedQuestionSchema).optional(),
  /** The tab that the user last shared. */
  thisPage: z.string().optional(),
  grants: z.array(grantSchema).default([]),
})
export type ConversationRecord = z.infer<typeof conversationRecordSchema>

export const sessionRecordSchema = z.object({
  version: z.literal(1),
  lastTab: z.number(),
  conversations: z.array(conversationRecordSchema),
  tabs: z.array(tabRecordSchema),
  /** Those that the panel still lists. */
  ended: z.array(conversationRecordSchema).optional(),
})
export type SessionRecord = z.infer<typeof sessionRecordSchema>

/** In local storage: the outside agents that the user has stopped, paused or ended. They outlive the browser, so this must too. */
export const holdsRecordSchema = z.object({ version: z.literal(1), conversations: z.array(conversationRecordSchema) })
export type HoldsRecord = z.infer<typeof holdsRecordSchema>

/** A conversation without what belongs to its tabs, or to this run of the browser. */
export function bareRecordOf({ info, color, nextRef }: ConversationRecord): ConversationRecord {
  return { info: { ...info, previewOrigin: undefined }, color, nextRef, closedTabs: [], grants: [] }
}

export function holdsOf(records: ConversationRecord[]): HoldsRecord {
  const conversations = records.flatMap((record) => {
    const { info, isPaused, stoppedAt, isEndedByUser, grants } = record
    const isStopped = Date.now() - (stoppedAt ?? 0) < LIMITS.stopMs
    if (info.fromPanel || !(isPaused || isStopped || isEndedByUser)) return []
    const denials = grants.filter(({ kind }) => kind === 'denied')
    return [{ ...bareRecordOf(record), isPaused, stoppedAt, isEndedByUser, grants: denials, hasCalled: true }]
  })
  return { version: 1, conversations }
}

/** Each conversation's secrets, by its ID. Session storage is never written to disk. */
export const secretsRecordSchema = z.object({
  version: z.literal(1),
  conversations: z.record(z.string(), z.array(keptSecretSchema)),
})
export type SecretsRecord = z.infer<typeof secretsRecordSchema>

/** In local storage. `run` counts the browser's starts and ends every tab ID, so that an old ID names no new tab. */
export const profileRecordSchema = z.object({ version: z.literal(1), id: z.string(), run: z.number() })
export type ProfileRecord = z.infer<typeof profileRecordSchema>
