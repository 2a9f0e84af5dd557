import type { PageAnswer } from '../../../protocol/page-api.ts'
import { boxOf, closest, drawnParent, lineage, matches, styleOf } from '../dom/dom.ts'
import { hidesItself, isVisible } from '../dom/visibility.ts'
import { elementAt, reaches } from '../input/hit.ts'
import { pointsOn } from '../input/points.ts'
import type { DeveloperContext } from './context.ts'
import { sourceName } from './findings.ts'

type Hiding = NonNullable<NonNullable<PageAnswer<'styles'>>['hiding']> & { element: Element }
type Cause = { element: Element; property?: string; words?: string }

function ownCause(element: Element): Cause {
  const style = styleOf(element)
  const { width, height } = boxOf(element)
  const parent = drawnParent(element)
  const because = (property: string, words?: string): Cause => ({ element, property, words })
  if (style.display === 'none')
    return because('display', matches(element, '[hidden]') ? 'the hidden attribute' : undefined)
  if (parent instanceof HTMLDetailsElement && !parent.open) return { element: parent, words: 'it is closed' }
  if (style.display === '') return { element, words: 'it is in no slot of its parent' }
  if (style.contentVisibility === 'hidden') return because('content-visibility')
  if (style.opacity === '0') return because('opacity')
  const isFlat = style.height === '0px' || style.width === '0px'
  if (!isFlat && style.clipPath !== 'none') return because('clip-path')
  if (style.clip !== 'auto') return because('clip')
  if (!isFlat && style.transform !== 'none') return because('transform')
  if (height <= 1) return because(style.maxHeight === 'none' ? 'height' : 'max-height')
  if (width <= 1) return because(style.maxWidth === 'none' ? 'width' : 'max-width')
  const [side = 'left'] = ['left', 'top', 'right', 'margin-left'].filter((name) =>
    style.getPropertyValue(name).startsWith('-'),
  )
  return because(side, 'it lies off screen')
}

/** Of several ancestors that hide it, the outermost is named, since the others may only follow from that one. */
function causeOfAbsence(element: Element): Cause {
  const hider = [...lineage(element)].findLast(hidesItself)
  if (hider) return ownCause(hider)
  const isInvisible = (at: Element | null): boolean => at !== null && styleOf(at).visibility !== 'visible'
  const first = isInvisible(element) && closest(element, (at) => !isInvisible(drawnParent(at)))
  return first ? { element: first, property: 'visibility' } : ownCause(element)
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backgroundImage } = styleOf(element)
  return (
    backgroundImage !== 'none' ||
    backgroundColor !== 'rgba(0, 0, 0, 0)' ||
    matches(element, 'img, canvas, video, iframe')
  )
}

/** An element that is drawn may still be out of sight: outside a box that cuts it off, or under another. */
function causeOfCover(page: DeveloperContext, element: Element): Cause | undefined {
  const box = boxOf(element)
  const points = [...pointsOn(element)]
  const hits = points.map(elementAt)
  if (hits.some((hit) => reaches(page, hit, element))) return undefined
  for (const at of [...lineage(element)].slice(1)) {
    const [frame, { overflowX, overflowY }] = [boxOf(at), styleOf(at)]
    const isBeside = /hidden|clip/.test(overflowX) && (box.left >= frame.right || box.right <= frame.left)
    const isBeyond = /hidden|clip/.test(overflowY) && (box.top >= frame.bottom || box.bottom <= frame.top)
    if (isBeside || isBeyond) return { element: at, property: 'overflow', words: 'it lies outside that box' }
    if (/auto|scroll/.test(overflowX + overflowY) && at !== document.body && at !== document.documentElement) break
  }
  const own = new Set(lineage(element))
  const covers = hits.map((hit) => hit && closest(hit, (at) => !own.has(at) && isPainted(at)))
  const isUnder = points[0] && document.elementsFromPoint(points[0].x, points[0].y).includes(element)
  const [cover] = covers
  return isUnder && cover && covers.every(Boolean)
    ? { element: cover, property: 'z-index', words: 'it lies on top' }
    : undefined
}

/** What keeps a person from seeing the element, if anything does. */
export function hidingOf(page: DeveloperContext, target: Element): Hiding | undefined {
  const cause = isVisible(target) ? causeOfCover(page, target) : causeOfAbsence(target)
  if (!cause) return undefined
  const { element, property, words } = cause
  const setting = property && `${property}: ${styleOf(element).getPropertyValue(property)}`
  const place = element === target ? 'itself' : sourceName(page, element, false)
  return { element, property, text: `${place}, ${[words, setting].filter(Boolean).join(', ')}` }
}
