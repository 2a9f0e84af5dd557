import {
  attribute,
  boxOf,
  descendants,
  drawnParent,
  hasMoreElementsThan,
  nextElement,
  previousElement,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { labelsOf } from '../dom/fields.ts'
import { channelsOf } from '../dom/legibility.ts'

const SWATCH_PX = { least: 6, most: 160 }
const SWATCH_PARTS = 3
/** Each name, and the hue up to which it holds. */
const HUES = { red: 15, orange: 45, yellow: 70, green: 165, cyan: 195, blue: 255, purple: 295, magenta: 320, pink: 345 }

function nameOfColour(red: number, green: number, blue: number): string {
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)]
  if (high - low < 24) return high < 48 ? 'black' : low > 232 ? 'white' : 'grey'
  const turn = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue)
  const hue = ((turn * 180) / Math.PI + 360) % 360
  const name = Object.entries(HUES).find(([, upTo]) => hue < upTo)?.[0] ?? 'red'
  if (name === 'red' && low > 150) return 'pink'
  if (name === 'magenta' && high < 170) return 'purple'
  if (name === 'yellow' && high < 150) return 'olive'
  return (name === 'orange' || (name === 'red' && low > 30)) && high < 175 ? 'brown' : name
}

function ownPaint(element: Element): string {
  const isShape = element instanceof SVGGeometryElement
  const style = styleOf(element)
  const [red = 0, green = 0, blue = 0, alpha = 0] = channelsOf(isShape ? style.fill : style.backgroundColor) ?? []
  if (alpha < 0.5 || style.backgroundImage !== 'none' || style.maskImage !== 'none') return ''
  const hex = [red, green, blue].map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')
  return `${nameOfColour(red, green, blue)} #${hex}${isShape && tagOf(element) !== 'path' ? ` ${tagOf(element)}` : ''}`
}

/** The colour of a small element without words, such as `red #ff0000`. It may be that of its label, or of a part. */
export function paintOf(element: Element): string {
  const surface = labelsOf(element)[0] ?? element
  if (hasMoreElementsThan(surface, SWATCH_PARTS) || rawText(surface).trim()) return ''
  const fits = (part: Element): boolean => {
    const { width, height } = boxOf(part)
    return Math.min(width, height) >= SWATCH_PX.least && Math.max(width, height) <= SWATCH_PX.most
  }
  // The paths of an icon are its ink, and say nothing.
  const parts = [surface, ...descendants(surface, ':not(path)')]
  return parts.filter(fits).map(ownPaint).findLast(Boolean) ?? ''
}

/** Whether colour is what tells the element apart: it is set for this element alone, or the likes of it have others. */
export function isSwatch(element: Element): boolean {
  const paint = paintOf(element)
  if (!paint) return false
  const surface = labelsOf(element)[0] ?? element
  if (
    [surface, ...descendants(surface, '[style]')].some((part) => /background|--/.test(attribute(part, 'style') ?? ''))
  )
    return true
  const likes = [surface, drawnParent(surface) ?? surface]
    .flatMap((at) => [previousElement(at), nextElement(at)].filter((other) => other && tagOf(other) === tagOf(at)))
    .flatMap((other) => (other && paintOf(other)) || [])
  return likes.length > 0 && !likes.includes(paint)
}
