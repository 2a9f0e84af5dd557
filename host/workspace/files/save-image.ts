import { open, stat } from 'node:fs/promises'
import { extname } from 'node:path'
import { writeFile } from 'atomically'
import type { ImageType } from '../../../protocol/tools/reading-tools.ts'
import { systemCode } from '../../shared/system-error.ts'
import { pathRefused, refusingOnFailure, resolveInProject } from './project.ts'

const IMAGE_TYPES: Record<string, ImageType> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
}
/** How PNG, JPEG, GIF and WebP files start, in hex. */
const IMAGE_START = /^(89504e470d0a1a0a|ffd8ff|474946383[79]61|52494646.{8}57454250)/

async function mayReplace(path: string): Promise<boolean> {
  try {
    if (!(await stat(path)).isFile()) return false
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return true
    throw error
  }
  const handle = await open(path)
  try {
    const { buffer } = await handle.read(Buffer.alloc(12), 0, 12, 0)
    return IMAGE_START.test(buffer.toString('hex'))
  } finally {
    await handle.close()
  }
}

/** Where `saveAs` leads and the format that it asks for, if a screenshot may be written there. */
export async function checkImageTarget(
  project: string | undefined,
  saveAs: string,
): Promise<{ path: string; imageType: ImageType }> {
  const path = await resolveInProject(project, saveAs)
  const imageType = IMAGE_TYPES[extname(saveAs).toLowerCase()]
  if (!imageType || !IMAGE_TYPES[extname(path).toLowerCase()]) {
    throw pathRefused(saveAs, 'does not name an image. End it in .png, .jpg or .webp, or in .pdf to print the page')
  }
  if (!(await refusingOnFailure(saveAs, () => mayReplace(path)))) {
    throw pathRefused(saveAs, 'exists and is not an image, so it is not replaced. Choose another name')
  }
  return { path, imageType }
}

/** Checks again, because the capture took time. Returns the file's real path. */
export async function saveImage(project: string | undefined, saveAs: string, bytes: Buffer): Promise<string> {
  const { path } = await checkImageTarget(project, saveAs)
  await refusingOnFailure(saveAs, () => writeFile(path, bytes, { fsync: false, timeout: 1_000 }))
  return path
}
