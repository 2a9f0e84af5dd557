import { checkUploads, readUploadPiece } from '../../workspace/files/uploads.ts'
import type { HostPart } from './host-part.ts'

const BYTES_PER_MS = 2_000

export const prepareUpload: HostPart<'upload'> = async ({ paths }, { disk, attachments }) => {
  const uploads = await checkUploads(disk, paths, attachments)
  const files = uploads.map(({ file }) => file)
  return {
    prepared: { files },
    extraMs: Math.round(files.reduce((bytes, { size }) => bytes + size, 0) / BYTES_PER_MS),
    readUpload: (file, offset) => readUploadPiece(uploads[file], offset),
  }
}
