import { constants } from 'node:fs'
import { access, open, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import mime from 'mime'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { UploadFile } from '../../../protocol/tools/action-tools.ts'
import type { Attachments } from './attachments.ts'
import { fingerprintOf, pathRefused, refusingOnFailure, resolveInProject } from './project.ts'

/** A multiple of three, so that pieces of base64 can be joined, and small enough for one native message. */
const PIECE_BYTES = 510 * 1024

export type Upload = { given: string; path: string; fingerprint: string; file: UploadFile }

async function checkUpload(project: string | undefined, given: string, attachments?: Attachments): Promise<Upload> {
  const path = attachments?.find(given) ?? (await resolveInProject(project, given))
  const stats = await stat(path)
  if (!stats.isFile()) throw pathRefused(given, 'is not a file. Name each file to upload')
  await access(path, constants.R_OK)
  const name = basename(given)
  const file = { name, type: mime.getType(name) ?? '', size: stats.size, lastModified: Math.floor(stats.mtimeMs) }
  return { given, path, fingerprint: fingerprintOf(stats), file }
}

export async function checkUploads(
  project: string | undefined,
  paths: string[],
  attachments?: Attachments,
): Promise<Upload[]> {
  const uploads: Upload[] = []
  for (const given of paths)
    uploads.push(await refusingOnFailure(given, () => checkUpload(project, given, attachments)))
  if (uploads.reduce((sum, { file }) => sum + file.size, 0) > LIMITS.uploadBytes) {
    throw new ToolError('TOO_LARGE', 'upload: the files are larger than 100 MB in all. Send fewer or smaller ones.')
  }
  return uploads
}

/** The piece at `offset`, in base64; empty at the end. Only from the very file that was checked, as it was then. */
export async function readUploadPiece(upload: Upload | undefined, offset: number): Promise<string> {
  if (!upload || !Number.isSafeInteger(offset) || offset < 0) {
    throw new ToolError('INTERNAL', 'The extension asked for a piece of a file that this upload does not have.')
  }
  return refusingOnFailure(upload.given, async () => {
    // Non-blocking, in case a named pipe has taken the file's place.
    const handle = await open(upload.path, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(PIECE_BYTES), 0, PIECE_BYTES, offset)
      if (fingerprintOf(await handle.stat()) !== upload.fingerprint) {
        throw pathRefused(upload.given, 'changed while it was being uploaded. Retry once it is fully written')
      }
      return buffer.toString('base64', 0, bytesRead)
    } finally {
      await handle.close()
    }
  })
}
