import { z } from 'zod'

// The work on a project's files, as the host asks it of a client on another machine. Bytes are in base64.

/** A multiple of three, so that pieces of base64 can be joined, and small enough for one native message. */
export const PIECE_BYTES: number = 510 * 1024

const fileStatsSchema = z.object({
  kind: z.enum(['file', 'folder', 'other']),
  size: z.number(),
  modifiedAt: z.number(),
  /** Differs after any write or replacement. */
  fingerprint: z.string(),
})
export type FileStats = z.infer<typeof fileStatsSchema>

const entrySchema = z.object({
  /** The real path, on the project's machine. */
  path: z.string(),
  /** The names that lead to it from the root. A link keeps its own place, unless that lies outside the project. */
  way: z.array(z.string()),
  /** Absent if there is nothing at the path yet. */
  stats: fileStatsSchema.optional(),
})
export type Entry = z.infer<typeof entrySchema>

const given = z.string()
const writing = z.object({ writeId: z.string() })

export const PROJECT_METHODS = {
  findFile: { params: z.object({ given }), result: entrySchema },
  readFile: {
    params: z.object({
      given,
      fingerprint: z.string(),
      offset: z.int().min(0),
      length: z.int().min(0).max(PIECE_BYTES),
    }),
    result: z.string(),
  },
  /** It takes its bytes with `nextPiece`, so that a slow disk holds the sender back. */
  writeFile: { params: writing.extend({ given, replaces: z.string().optional() }), result: entrySchema },
}

/** Null after the last piece. */
export const PIECE_METHODS = { nextPiece: { params: writing, result: z.string().nullable() } }
