import { extname } from 'node:path'
import type { ImageType } from '../../../protocol/tools/reading-tools.ts'
import type { Disk } from './disk.ts'
import { pathRefused } from './project.ts'

const IMAGE_TYPES: Record<string, ImageType> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
}
/** How PNG, JPEG, GIF and WebP files start, in hex. */
const IMAGE_START = /^(89504e470d0a1a0a|ffd8ff|474946383[79]61|52494646.{8}57454250)/

/** The format that `saveAs` asks for, if a screenshot may be written there, and the image that it then `replaces`. */
export async function checkImageTarget(
  disk: Disk,
  saveAs: string,
): Promise<{ imageType: ImageType; replaces?: string }> {
  const { path, stats } = await disk.find(saveAs)
  const imageType = IMAGE_TYPES[extname(saveAs).toLowerCase()]
  if (!imageType || !IMAGE_TYPES[extname(path).toLowerCase()]) {
    throw pathRefused(saveAs, 'does not name an image. End it in .png, .jpg or .webp, or in .pdf to print the page')
  }
  if (!stats) return { imageType }
  const { kind, fingerprint } = stats
  const start = kind === 'file' ? await disk.read(saveAs, { fingerprint, offset: 0, length: 12 }) : undefined
  if (start && IMAGE_START.test(start.toString('hex'))) return { imageType, replaces: fingerprint }
  throw pathRefused(saveAs, 'exists and is not an image, so it is not replaced. Choose another name')
}

/** Checks again, because the capture took time. Returns the file's real path. */
export async function saveImage(disk: Disk, saveAs: string, bytes: Buffer): Promise<string> {
  return (await disk.write(saveAs, [bytes], await checkImageTarget(disk, saveAs))).path
}
