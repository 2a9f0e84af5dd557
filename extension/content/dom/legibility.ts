import { boxOf, drawnChildren, drawnNodes, drawnParent, lineage, styleOf } from './dom.ts'
import { inherited } from './inherited.ts'
import { memo } from './memo.ts'

// Text with no size, or in the colour of what is behind it. In doubt, text counts as legible.

const CLEAR = 'rgba(0, 0, 0, 0)'
const WHITE = 'rgb(255, 255, 255)'
const SAME_CHANNEL = 4
const SCANNED_NODES = 300

type Backdrop = { colour: string; painter?: Element }

const backdropOf = inherited<Backdrop>({ colour: WHITE }, (element, above) => {
  const colour = styleOf(element).backgroundColor
  return colour === CLEAR ? above : { colour, painter: element }
})

/** Red, green, blue and alpha. Undefined for other colour spaces. */
export const channelsOf = memo((colour: string): number[] | undefined => {
  const channels = colour.startsWith('rgb') ? colour.match(/[\d.]+/g)?.map(Number) : undefined
  return channels && [...channels, 1].slice(0, 4)
})

function blendsIn(ink: string, paper: string): boolean {
  const [one, other] = [channelsOf(ink), channelsOf(paper)]
  if (!one || !other) return ink === paper && !ink.includes('/')
  if (one[3] === 0) return true
  return other[3] === 1 && [0, 1, 2].every((at) => Math.abs((one[at] ?? 0) - (other[at] ?? 0)) <= SAME_CHANNEL)
}

function paintsMoreThanAColour(element: Element): boolean {
  const style = styleOf(element)
  const hasLayer = (pseudo: string): boolean => {
    const { content, position } = getComputedStyle(element, pseudo)
    return content !== 'none' && position !== 'static'
  }
  return (
    style.backgroundImage !== 'none' ||
    style.borderImageSource !== 'none' ||
    style.backgroundClip === 'text' ||
    style.boxShadow.includes('inset') ||
    style.mixBlendMode !== 'normal' ||
    style.filter !== 'none' ||
    hasLayer('::before') ||
    hasLayer('::after')
  )
}

/** Whether anything beside `inner` in the tree, such as a photograph, lies at the point. */
function hasLayerAt(x: number, y: number, parent: Element, inner: Element | undefined): boolean {
  const covers = (node: Node): boolean => {
    if (
      !(node instanceof Element) ||
      node === inner ||
      (styleOf(node).display === 'inline' && !(node instanceof SVGElement) && node.hasChildNodes())
    )
      return false
    const box = boxOf(node)
    return box.left < x && x < box.right && box.top < y && y < box.bottom
  }
  let scanned = 0
  for (const node of drawnChildren(parent)) if (++scanned > SCANNED_NODES * 10 || covers(node)) return true
  scanned = 0
  for (const node of drawnNodes(parent, (element) => element !== inner)) {
    if (++scanned > SCANNED_NODES) break
    if (covers(node)) return true
  }
  return false
}

function mayShowAnyway(element: Element, painter: Element | undefined): boolean {
  const style = styleOf(element)
  if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return true
  // What is behind a bare frame, or a page in the browser's dark colours, is not known here.
  if (!painter && (window !== top || style.colorScheme.includes('dark'))) return true
  const box = boxOf(element)
  let inner: Element | undefined
  for (const at of lineage(element)) {
    if (paintsMoreThanAColour(at) || hasLayerAt(box.left + box.width / 2, box.top + box.height / 2, at, inner))
      return true
    if (at === painter) break
    inner = at
  }
  return false
}

/** Whether a person can make out the text that is directly in the element. */
export const isLegible = memo((element: Element): boolean => {
  if (!(element instanceof HTMLElement)) return true
  const style = styleOf(element)
  if (Number.parseFloat(style.fontSize) < 1) return false
  const { colour, painter } = backdropOf(element)
  if (!blendsIn(style.webkitTextFillColor, colour)) return true
  // A slot has no box of its own to look behind.
  const boxed = style.display === 'contents' ? drawnParent(element) : element
  return mayShowAnyway(boxed ?? element, painter)
})
