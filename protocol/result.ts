import { z } from 'zod'
import { signInFieldSchema } from './stored-secrets.ts'
import { resultSchemaOf } from './tools/declaration.ts'
import { TOOLS } from './tools/index.ts'
import { traceSchema } from './trace.ts'

export {
  controlSchema,
  ERROR_CODES,
  type ErrorCode,
  errorSchema,
  observedSchema,
  type Page,
  type ResultEvent,
  viewportSchema,
} from './envelope.ts'
export { scrolledSchema } from './tools/action-tools.ts'
export type { LogEntry } from './tools/logs.ts'
export { type FrameInfo, type TabInfo, type TabKind, tabInfoSchema, tabKindSchema } from './tools/tab-tools.ts'

/** Any tool's result: the envelope and every declared output, in one flat object. */
export const resultSchema = resultSchemaOf(TOOLS)
export type Result = z.infer<typeof resultSchema>

/** See `Secret` in redact.ts. */
export const secretSchema = z.object({ text: z.string(), isCommon: z.boolean().optional() })

/** The version of each file that a preview's document has loaded, by the path of its URL. */
export const loadedFilesSchema = z.record(z.string(), z.string())
export type LoadedFiles = z.infer<typeof loadedFilesSchema>

/** A result, and beside it a screenshot's bytes in base64, so that they can never end up in text or JSON. */
export const replySchema = z.object({
  result: resultSchema,
  imageData: z.string().optional(),
  /** For the host alone: what each file preview in the result has loaded, by tab ID. */
  loadedFiles: z.record(z.string(), loadedFilesSchema).optional(),
  /** For the host alone: how far the conversation's refs have got. */
  nextRef: z.number().optional(),
  /** For the host alone: the address that the tab could not load, after any redirects. */
  failedUrl: z.string().optional(),
  /** For the host alone: this call has used up the user's Stop, which is meant for those that wait behind it too. */
  tellsOfStop: z.boolean().optional(),
  /** For the host alone: what the journal needs beside the result. */
  trace: traceSchema.optional(),
  /** For the host alone: the password and code fields that the result shows. */
  signInFields: z.array(signInFieldSchema).optional(),
  /** For the tool's own part in the host, which checks it. */
  forHostPart: z.unknown().optional(),
  /** For the host alone, in a chat: what this call entered into secret fields. */
  newSecrets: z.array(z.string()).optional(),
})
export type Reply = z.infer<typeof replySchema>
