import { realpath } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import mime from 'mime'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { PIECE_BYTES } from '../../../protocol/project-link.ts'
import type { UploadFile } from '../../../protocol/tools/action-tools.ts'
import type { Attachments } from './attachments.ts'
import { type Disk, findExisting, localDisk } from './disk.ts'
import { pathRefused } from './project.ts'

export type Upload = { file: UploadFile; read(offset: number, length: number): Promise<Buffer> }

async function checkUpload(disk: Disk, given: string): Promise<Upload> {
  const { kind, size, modifiedAt, fingerprint } = (await findExisting(disk, given)).stats
  if (kind !== 'file') throw pathRefused(given, 'is not a file. Name each file to upload')
  const read: Upload['read'] = (offset, length) => disk.read(given, { fingerprint, offset, length })
  // A file that cannot be read is refused before the page sees anything.
  await read(0, 1)
  const name = basename(given)
  return { file: { name, type: mime.getType(name) ?? '', size, lastModified: modifiedAt }, read }
}

export async function checkUploads(disk: Disk, paths: string[], attachments?: Attachments): Promise<Upload[]> {
  const uploads: Upload[] = []
  for (const given of paths) {
    const attached = attachments?.find(given)
    const own = attached && localDisk(await realpath(dirname(attached)), { isGuarded: false })
    uploads.push(await (own ? checkUpload(own, basename(attached)) : checkUpload(disk, given)))
  }
  if (uploads.reduce((sum, { file }) => sum + file.size, 0) > LIMITS.uploadBytes) {
    throw new ToolError('TOO_LARGE', 'upload: the files are larger than 100 MB in all. Send fewer or smaller ones.')
  }
  return uploads
}

/** The piece at `offset`, in base64; empty at the end. */
export async function readUploadPiece(upload: Upload | undefined, offset: number): Promise<string> {
  if (!upload || !Number.isSafeInteger(offset) || offset < 0) {
    throw new ToolError('INTERNAL', 'The extension asked for a piece of a file that this upload does not have.')
  }
  return (await upload.read(offset, PIECE_BYTES)).toString('base64')
}
