import { applyPalette, GIFEncoder, quantize } from 'gifenc/dist/gifenc.esm.js'
import { PNG } from 'pngjs'

const WIDEST_PX = 1_400
const DELAY_MS = { step: 900, last: 2_500 }

/** The picture in a frame of this size, by whole steps, and white where it is smaller. */
function fitted(png: PNG, width: number, height: number): Uint8Array {
  const step = Math.ceil(Math.max(png.width / width, png.height / height))
  const rgba = new Uint8Array(width * height * 4).fill(255)
  for (let y = 0; y < Math.floor(png.height / step); y++) {
    for (let x = 0; x < Math.floor(png.width / step); x++) {
      const from = (y * png.width + x) * step * 4
      for (let channel = 0; channel < 3; channel++) rgba[(y * width + x) * 4 + channel] = png.data[from + channel] ?? 0
    }
  }
  return rgba
}

/** An animation of these PNGs, which are in base64. */
export function gifOf(pictures: string[], stepMs: number = DELAY_MS.step): Uint8Array {
  const gif = GIFEncoder()
  let size: [width: number, height: number] | undefined
  for (const [index, picture] of pictures.entries()) {
    const png = PNG.sync.read(Buffer.from(picture, 'base64'))
    const step = Math.ceil(png.width / WIDEST_PX)
    size ??= [Math.floor(png.width / step), Math.floor(png.height / step)]
    const rgba = fitted(png, ...size)
    const palette = quantize(rgba, 128)
    gif.writeFrame(applyPalette(rgba, palette), ...size, {
      palette,
      delay: index === pictures.length - 1 ? DELAY_MS.last : stepMs,
    })
  }
  gif.finish()
  return gif.bytes()
}
