import { describeError, ToolError } from '../../../protocol/errors.ts'
import type { Reply } from '../../../protocol/result.ts'
import { isPrinting } from '../../../protocol/tools/reading-tools.ts'
import { checkImageTarget, saveImage } from '../../workspace/files/save-image.ts'
import type { HostPart } from './host-part.ts'

const NOT_SEEN = 'This model cannot see images, so the layout could not be checked. Say so'

function withoutImage({ result }: Reply): Reply {
  const image = result.image && { ...result.image, token: undefined }
  return { result: { ...result, image, notes: [...(result.notes ?? []), `${NOT_SEEN}.`] } }
}

export const prepareScreenshot: HostPart<'screenshot'> = async ({ saveAs }, { files, disk, options: { noImages } }) => {
  if (saveAs === undefined) {
    if (noImages) throw new ToolError('NO_VISION', `${NOT_SEEN}, and use inspect for what the DOM shows.`)
    return {}
  }
  if (isPrinting(saveAs)) return files.saved.check(disk, saveAs).then(() => ({ destination: { path: saveAs } }))
  const { imageType } = await checkImageTarget(disk, saveAs)
  const finish = async ({ result, imageData }: Reply): Promise<Reply> => {
    if (!result.image || imageData === undefined) return { result }
    try {
      const path = await saveImage(disk, saveAs, Buffer.from(imageData, 'base64'))
      const saved = { result: { ...result, image: { ...result.image, path } }, imageData }
      return noImages ? withoutImage(saved) : saved
    } catch (error) {
      return { result: { ...result, ok: false, error: describeError(error), image: undefined } }
    }
  }
  return { prepared: { imageType }, finish }
}
