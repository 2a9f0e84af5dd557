import { z } from 'zod'
import type { ClipboardCommand } from '../keys.ts'
import { method, none } from './method.ts'

/** What a clipboard holds: one thing, in each of its media types. */
export const clipSchema = z.array(z.object({ type: z.string(), data: z.string(), isBase64: z.boolean().optional() }))
export type Clip = z.infer<typeof clipSchema>

export const GUARD_METHODS = {
  /** The user has taken over, in this document or another. */
  handBack: method<null>()(none),
  /** The agent has taken over, in this document or another. */
  takeOver: method<null>()(none),
  /** The next chord with the key `code` copies, cuts, or pastes `clip`. */
  expectChord: method<{ command: ClipboardCommand; code: string; clip: Clip }>()(none),
  /** Why the chord did nothing, if so. */
  endChord: method<null>()(z.string().nullable()),
  /** Null refuses the page's read. */
  giveClip: method<Clip | null>()(none),
  /** Puts by the file at `url`, or else the one that was caught. Null if there is none. */
  holdFile: method<{ url?: string; mostBytes: number }>()(z.object({ size: z.number(), type: z.string() }).nullable()),
  /** In base64, and empty at the end. */
  nextFilePiece: method<null>()(z.string()),
  userEdits: method<null>()(z.array(z.string())),
  removeForeignFrames: method<{ ownKeys?: number[] }>()(z.number()),
}
