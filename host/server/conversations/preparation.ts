import type { Run } from '../../../protocol/browser-link.ts'
import type { CallOptions } from '../../../protocol/client-link.ts'
import { describeError, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Reply } from '../../../protocol/result.ts'
import { type Arguments, type Call, deadlineMs } from '../../../protocol/tools/index.ts'
import { checkImageTarget, saveImage } from '../../workspace/files/save-image.ts'
import { checkUploads, readUploadPiece } from '../../workspace/files/uploads.ts'
import type { FilePreviews } from '../../workspace/preview/file-previews.ts'

/** The host's own part in a call: what it checks before the extension starts, and does once it has answered. */
export type Preparation = {
  allowedMs: number
  extras?: Pick<Run, 'files' | 'fileUrl' | 'imageType'>
  readUpload?(file: number, offset: number): Promise<string>
  finish?(reply: Reply): Promise<Reply>
}

const UPLOAD_BYTES_PER_MS = 2_000
const NOT_SEEN = 'This model cannot see images, so the layout could not be checked. Say so'

function withoutImage({ result }: Reply): Reply {
  const image = result.image && { ...result.image, token: undefined }
  return { result: { ...result, image, notes: [...(result.notes ?? []), `${NOT_SEEN}.`] } }
}

async function prepareScreenshot(
  { saveAs }: Arguments<'screenshot'>,
  project: string | undefined,
  { noImages }: CallOptions,
): Promise<Partial<Preparation>> {
  if (saveAs === undefined) {
    if (noImages) throw new ToolError('NO_VISION', `${NOT_SEEN}, and use inspect for what the DOM can tell.`)
    return {}
  }
  const { imageType } = await checkImageTarget(project, saveAs)
  const finish = async ({ result, imageData }: Reply): Promise<Reply> => {
    if (!result.image || imageData === undefined) return { result }
    try {
      const path = await saveImage(project, saveAs, Buffer.from(imageData, 'base64'))
      const saved = { result: { ...result, image: { ...result.image, path } }, imageData }
      return noImages ? withoutImage(saved) : saved
    } catch (error) {
      return { result: { ...result, ok: false, error: describeError(error), image: undefined } }
    }
  }
  return { extras: { imageType }, finish }
}

export async function prepare(
  call: Call,
  project: string | undefined,
  options: CallOptions,
  previews: FilePreviews,
): Promise<Preparation> {
  const allowedMs = deadlineMs(call)
  await previews.resume()
  if (call.tool === 'open_file') return { allowedMs, extras: { fileUrl: await previews.urlOf(call.args.path) } }
  if (call.tool === 'screenshot') return { allowedMs, ...(await prepareScreenshot(call.args, project, options)) }
  if (call.tool !== 'upload') return { allowedMs }
  const uploads = await checkUploads(project, call.args.paths)
  const bytes = uploads.reduce((sum, { file }) => sum + file.size, 0)
  return {
    allowedMs: Math.min(allowedMs + Math.round(bytes / UPLOAD_BYTES_PER_MS), LIMITS.longestDeadlineMs),
    extras: { files: uploads.map(({ file }) => file) },
    readUpload: (file, offset) => readUploadPiece(uploads[file], offset),
  }
}
