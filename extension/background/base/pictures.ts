import { LIMITS } from '../../../protocol/limits.ts'
import type { Box } from '../../../protocol/page-api.ts'

export type Picture = { data: string; width: number; height: number; mimeType: string }

/**
 * A flat image compresses to almost nothing, so a larger one than this need not be decoded, which takes 15 ms. For any
 * colour, Chrome's quickest PNG takes 4 bytes a row and 0.0145 a pixel.
 */
const FLAT_BYTES = { inAll: 1_000, perRow: 6, perPixel: { png: 0.016, lossy: 0.06 } }
const BAND_PX = 100
const THUMBNAIL_PX = 400
const CLOSE_UP = { width: 640, height: 280 }

export function pngSize(png: string): { width: number; height: number } {
  const header = new DataView(Uint8Array.from(atob(png.slice(0, 32)), (byte) => byte.charCodeAt(0)).buffer)
  return { width: header.getUint32(16), height: header.getUint32(20) }
}

async function decode(data: string, mimeType: string = 'image/png'): Promise<ImageBitmap> {
  return createImageBitmap(await (await fetch(`data:${mimeType};base64,${data}`)).blob())
}

async function encode(canvas: OffscreenCanvas, type: string): Promise<string> {
  const blob = await canvas.convertToBlob({ type, quality: 0.9 })
  const reader = new FileReader()
  await new Promise((resolve) => {
    reader.onloadend = resolve
    reader.readAsDataURL(blob)
  })
  return String(reader.result).replace(/^.*?,/, '')
}

function draw(image: ImageBitmap, { x, y, width, height }: Box, scale: number = 1): OffscreenCanvasRenderingContext2D {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale)))
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, x, y, width, height, 0, 0, canvas.width, canvas.height)
  return context
}

function pixelsOf(image: ImageBitmap, area: Box): Uint32Array {
  const context = draw(image, area)
  return new Uint32Array(context.getImageData(0, 0, context.canvas.width, context.canvas.height).data.buffer)
}

/** A capture as it is sent: cut to `area`, no side over the limit, in the format asked for. */
export async function encodeScreenshot(png: string, mimeType: string, area?: Box): Promise<Picture> {
  const box = area ?? { x: 0, y: 0, ...pngSize(png) }
  const scale = Math.min(1, LIMITS.imageSide / Math.max(box.width, box.height))
  if (!area && scale === 1 && mimeType === 'image/png')
    return { data: png, width: box.width, height: box.height, mimeType }
  const { canvas } = draw(await decode(png), box, scale)
  return { data: await encode(canvas, mimeType), width: canvas.width, height: canvas.height, mimeType }
}

export async function isUniform({ data, width, height, mimeType }: Picture): Promise<boolean> {
  const rowBytes = FLAT_BYTES.perRow + width * FLAT_BYTES.perPixel[mimeType === 'image/png' ? 'png' : 'lossy']
  if (data.length * 0.75 > FLAT_BYTES.inAll + height * rowBytes) return false
  const image = await decode(data, mimeType)
  const [first] = pixelsOf(image, { x: 0, y: 0, width: 1, height: 1 })
  // Band by band, since most pages show something in the first.
  for (let y = 0; y < height; y += BAND_PX) {
    const band = { x: 0, y, width, height: Math.min(BAND_PX, height - y) }
    if (pixelsOf(image, band).some((pixel) => pixel !== first)) return false
  }
  return true
}

/** Whether two captures have the same pixels: everywhere, or in each of `areas`. */
export async function looksTheSame(one: string, other: string, areas?: Box[]): Promise<boolean> {
  if (one === other) return true
  const [size, otherSize] = [pngSize(one), pngSize(other)]
  if (size.width !== otherSize.width || size.height !== otherSize.height) return false
  const [before, after] = await Promise.all([decode(one), decode(other)])
  return (areas ?? [{ x: 0, y: 0, ...size }]).every((area) => {
    const now = pixelsOf(after, area)
    return pixelsOf(before, area).every((pixel, index) => pixel === now[index])
  })
}

/** A small JPEG of what is around `box`, with the box outlined, as a data URL. */
export async function closeUpOf(png: string, box: Box, pixelsPerCss: number): Promise<string> {
  const image = await decode(png)
  const width = Math.min(image.width, CLOSE_UP.width * pixelsPerCss)
  const height = Math.min(image.height, CLOSE_UP.height * pixelsPerCss)
  const around = (middle: number, side: number, whole: number, share: number): number =>
    Math.max(0, Math.min(middle * pixelsPerCss - side * share, whole - side))
  const x = around(box.x + box.width / 2, width, image.width, 0.5)
  // What a button is about mostly stands above it.
  const y = around(box.y + box.height / 2, height, image.height, 0.75)
  const context = draw(image, { x, y, width, height }, 1 / pixelsPerCss)
  image.close()
  context.strokeStyle = '#ea580c'
  context.lineWidth = 3
  context.strokeRect(box.x - x / pixelsPerCss - 4, box.y - y / pixelsPerCss - 4, box.width + 8, box.height + 8)
  return `data:image/jpeg;base64,${await encode(context.canvas, 'image/jpeg')}`
}

/** A small JPEG of the picture's top, as a data URL. */
export async function thumbnailOf(data: string, mimeType: string): Promise<string> {
  const image = await decode(data, mimeType)
  const top = { x: 0, y: 0, width: image.width, height: Math.min(image.height, image.width) }
  const { canvas } = draw(image, top, Math.min(1, THUMBNAIL_PX / image.width))
  image.close()
  return `data:image/jpeg;base64,${await encode(canvas, 'image/jpeg')}`
}
