import { z } from 'zod'
import { conversationInfoSchema } from '../../../protocol/browser-link.ts'
import { GROUP_COLORS, grantSchema } from '../../../protocol/panel-link.ts'
import { loadedFilesSchema, tabKindSchema } from '../../../protocol/result.ts'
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

const emulationSchema = z.object({
  width: z.number().optional(),
  height: z.number().optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
})
export type Emulation = z.infer<typeof emulationSchema>

const previewRecordSchema = z.object({
  origin: z.string(),
  /** What the present document has loaded. Empty in a server preview. */
  files: loadedFilesSchema,
  /** Shown as `verified`: the agent has looked at the present document. */
  isChecked: z.boolean(),
})
export type PreviewRecord = z.infer<typeof previewRecordSchema>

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
  preview: previewRecordSchema.optional(),
})
export type TabRecord = z.infer<typeof tabRecordSchema>

/** What a tab is for. It is fixed when the tab opens. */
export type Purpose = Pick<TabRecord, 'kind' | 'preview'>

const conversationRecordSchema = z.object({
  info: conversationInfoSchema,
  color: z.enum(GROUP_COLORS),
  groupId: z.number().optional(),
  nextRef: z.number(),
  closedTabs: z.array(z.string()),
  isPaused: z.boolean().optional(),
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
})
export type SessionRecord = z.infer<typeof sessionRecordSchema>

/** Each conversation's secrets, by its ID. Session storage is never written to disk. */
export const secretsRecordSchema = z.object({
  version: z.literal(1),
  conversations: z.record(z.string(), z.array(keptSecretSchema)),
})
export type SecretsRecord = z.infer<typeof secretsRecordSchema>

/** In local storage. `run` counts the browser's starts and ends every tab ID, so that an old ID names no new tab. */
export const profileRecordSchema = z.object({ version: z.literal(1), id: z.string(), run: z.number() })
export type ProfileRecord = z.infer<typeof profileRecordSchema>
