import { inflateSync } from 'node:zlib'
import type { Tab } from './agent.ts'

function paeth(left: number, up: number, corner: number) {
  const distance = (value: number) => Math.abs(left + up - corner - value)
  if (distance(left) <= distance(up) && distance(left) <= distance(corner)) return left
  return distance(up) <= distance(corner) ? up : corner
}

/** A decoded PNG of the kinds that Chrome writes: 8 bits, RGB or RGBA, not interlaced. Colours are `rrggbb`. */
class Picture {
  readonly width: number
  readonly height: number
  readonly #channels: number
  readonly #pixels: Buffer

  constructor(png: Buffer) {
    this.width = png.readUInt32BE(16)
    this.height = png.readUInt32BE(20)
    const channels = png[25] === 6 ? 4 : 3
    const chunks: Buffer[] = []
    for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
      if (png.toString('latin1', at + 4, at + 8) === 'IDAT')
        chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)))
    }
    const filtered = inflateSync(Buffer.concat(chunks))
    const stride = this.width * channels
    const pixels = Buffer.alloc(stride * this.height)
    for (let row = 0; row < this.height; row++) {
      const filter = filtered[row * (stride + 1)]
      for (let column = 0, at = row * stride; column < stride; column++, at++) {
        const left = column < channels ? 0 : pixels[at - channels]
        const up = row === 0 ? 0 : pixels[at - stride]
        let predicted = 0
        if (filter === 1) predicted = left
        if (filter === 2) predicted = up
        if (filter === 3) predicted = (left + up) >> 1
        if (filter === 4)
          predicted = paeth(left, up, column < channels || row === 0 ? 0 : pixels[at - stride - channels])
        pixels[at] = filtered[at + row + 1] + predicted
      }
    }
    this.#channels = channels
    this.#pixels = pixels
  }

  at(x: number, y: number) {
    const start = (Math.floor(y) * this.width + Math.floor(x)) * this.#channels
    return this.#pixels.toString('hex', start, start + 3)
  }

  get middle() {
    return this.at(this.width / 2, this.height / 2)
  }

  /** The middle of the pixels that have this colour, as a model would aim at them. */
  find(colour: string) {
    const wanted = Number.parseInt(colour, 16)
    let [x, y, count] = [0, 0, 0]
    for (let index = 0; index < this.width * this.height; index++) {
      if (this.#pixels.readUIntBE(index * this.#channels, 3) !== wanted) continue
      x += index % this.width
      y += Math.floor(index / this.width)
      count++
    }
    if (count === 0) throw new Error(`The image has no pixel of colour ${colour}`)
    return { x: Math.round(x / count), y: Math.round(y / count) }
  }
}

/** Takes a screenshot, and gives its result with the decoded image. */
export async function shoot(tab: Tab, args: object = {}) {
  const { content } = await tab.reply('screenshot', args)
  const result = JSON.parse(content[0].text)
  if (!result.ok) throw new Error(`screenshot failed: ${content[0].text}`)
  const png = Buffer.from(content.find((block) => block.type === 'image').data, 'base64')
  return { result, token: result.image.token, png, picture: new Picture(png) }
}
