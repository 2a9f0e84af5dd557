import { randomUUID } from 'node:crypto'
import { ToolError } from '../../../protocol/errors.ts'
import { PIECE_BYTES, type PIECE_METHODS, type PROJECT_METHODS } from '../../../protocol/project-link.ts'
import type { Handlers, Peer } from '../../../protocol/rpc.ts'
import type { Content, Disk } from './disk.ts'

// The two ends of a link over which one side uses the other's disk.

type Owner = Pick<Peer<typeof PIECE_METHODS, typeof PROJECT_METHODS>, 'request'>
type User = Pick<Peer<typeof PROJECT_METHODS, typeof PIECE_METHODS>, 'request'>

async function* inBase64(content: Content): AsyncGenerator<string, void> {
  for await (const chunk of content) {
    const bytes = Buffer.from(chunk)
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.toString('base64', at, at + PIECE_BYTES)
  }
}

/** The disk of the side that `owner` reaches. This side must offer the `handlers`. */
export function remoteDisk(owner: () => Owner): { disk: Disk; handlers: Handlers<typeof PIECE_METHODS> } {
  const writes = new Map<string, AsyncGenerator<string, void>>()
  const disk: Disk = {
    find: (given) => owner().request('findFile', { given }),
    read: async (given, piece) => Buffer.from(await owner().request('readFile', { given, ...piece }), 'base64'),
    async write(given, content, { replaces, signal }) {
      const writeId = randomUUID()
      writes.set(writeId, inBase64(content))
      return owner()
        .request('writeFile', { given, replaces, writeId }, signal)
        .finally(() => writes.delete(writeId))
    },
  }
  const nextPiece = async ({ writeId }: { writeId: string }): Promise<string | null> => {
    const pieces = writes.get(writeId)
    if (!pieces) throw new ToolError('CANCELLED', 'That file is no longer being written.')
    return (await pieces.next()).value ?? null
  }
  return { disk, handlers: { nextPiece } }
}

/** Lets the side that `user` reaches work on a disk. */
export function serveDisk(disk: () => Disk, user: () => User): Handlers<typeof PROJECT_METHODS> {
  async function* pieces(writeId: string): AsyncGenerator<Buffer> {
    const next = (): Promise<string | null> => user().request('nextPiece', { writeId })
    for (let piece = await next(); piece !== null; piece = await next()) yield Buffer.from(piece, 'base64')
  }
  return {
    findFile: ({ given }) => disk().find(given),
    readFile: async ({ given, ...piece }) => (await disk().read(given, piece)).toString('base64'),
    writeFile: ({ given, replaces, writeId }, signal) => disk().write(given, pieces(writeId), { replaces, signal }),
  }
}
