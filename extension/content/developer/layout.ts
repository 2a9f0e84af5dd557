import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import {
  attribute,
  boxOf,
  closest,
  displayOf,
  drawnChildren,
  drawnNodes,
  drawnParent,
  isWithin,
  matches,
  pageRoot,
  styleOf,
} from '../dom/dom.ts'
import { labelsOf } from '../dom/fields.ts'
import { isOpaque } from '../dom/text.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import { declaredRole } from '../semantics/roles.ts'
import type { DeveloperContext } from './context.ts'
import { type Fault, findingsOf } from './findings.ts'
import { clipperOf, cutText, linesOf, overlappingText, type TextLine } from './text-layout.ts'

const MOST_NODES = 30_000
/** WCAG's least size for a target. */
const TARGET_PX = 24
const MOST_TARGETS = 1_000

/** The outermost elements that reach past the page's edge, the furthest first. */
function sidewaysOverflow(elements: Element[], lines: TextLine[]): Fault[] {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement
  if (scrollWidth <= clientWidth + 1) return []
  const isRightToLeft = styleOf(pageRoot()).direction === 'rtl'
  const excess = ({ left, right }: DOMRect): number =>
    isRightToLeft ? -(left + scrollX) : right + scrollX - clientWidth
  const isFree = (element: Element | null): boolean =>
    !element || (!clipperOf(element) && !closest(element, (at) => styleOf(at).position === 'fixed'))
  const sticksOut = (element: Element | null): boolean => element !== null && excess(boxOf(element)) > 1
  const boxes = elements.filter(
    (element) =>
      sticksOut(element) &&
      !sticksOut(drawnParent(element)) &&
      isFree(drawnParent(element)) &&
      styleOf(element).position !== 'fixed',
  )
  const texts = lines.filter(({ element, box }) => excess(box) > 1 && !closest(element, sticksOut) && isFree(element))
  const culprits = [
    ...boxes.map((element) => ({ element, box: boxOf(element), what: 'it' })),
    ...texts.map((line) => ({ ...line, what: 'its text' })),
  ]
  const page = `the page scrolls sideways (${scrollWidth} px in a viewport of ${clientWidth})`
  const faults = culprits
    .sort((one, other) => excess(other.box) - excess(one.box))
    .map(({ element, box, what }) => ({
      element,
      text: `${what} is ${Math.round(box.width)} px wide and sticks out by ${Math.round(excess(box))}, so ${page}`,
    }))
  return faults.length > 0 ? faults : [{ text: page }]
}

function brokenImages(elements: Element[]): Fault[] {
  return elements
    .filter((element) => element instanceof HTMLImageElement)
    .filter((image) => image.complete && image.naturalWidth === 0 && image.currentSrc)
    .map((image) => ({ element: image, text: `did not load ${attribute(image, 'src') ?? image.currentSrc}` }))
}

function isInSentence(element: Element): boolean {
  const parent = drawnParent(element)
  if (displayOf(element) !== 'inline' || !parent || !element.textContent?.trim()) return false
  const block = closest(parent, (at) => displayOf(at) !== 'inline') ?? parent
  return [parent, block].some((at) => [...drawnChildren(at)].some((node) => node instanceof Text && node.data.trim()))
}

/** Small both ways, or for a finger, thin and close to another. */
function smallTargets(elements: Element[], isDevice: boolean): Fault[] {
  const targets = elements
    .filter(
      (element) =>
        declaredRole(element) &&
        matches(element, 'a[href], button, input, select, summary, [role]') &&
        !matches(element, ':disabled'),
    )
    .filter((element) => isVisible(element) && hasArea(element))
    .slice(0, MOST_TARGETS)
    .map((element) => ({
      element,
      box: [element, ...drawnChildren(element)]
        .filter((part) => part instanceof Element)
        .map(boxOf)
        .reduce((one, other) => (one.width * one.height >= other.width * other.height ? one : other)),
    }))
  const isCrowded = ({ element, box }: (typeof targets)[number]): boolean => {
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2]
    const distance = ({ left, right, top, bottom }: DOMRect): number =>
      Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom))
    return targets.some(
      (other) =>
        distance(other.box) < TARGET_PX / 2 && !isWithin(element, other.element) && !isWithin(other.element, element),
    )
  }
  return targets
    .filter(({ box }) => Math.min(box.width, box.height) < TARGET_PX - 0.5)
    .filter(({ element }) => !isInSentence(element) && !labelsOf(element).some(isVisible))
    .filter((target) => Math.max(target.box.width, target.box.height) < TARGET_PX || (isDevice && isCrowded(target)))
    .map(({ element, box }) => ({
      element,
      text: `${Math.round(box.width)}x${Math.round(box.height)} px, under ${TARGET_PX}`,
    }))
}

function missingViewportTag(isDevice: boolean): Fault[] {
  if (!isDevice || window !== top || document.querySelector('meta[name=viewport i]')) return []
  return [
    {
      text: `there is no <meta name="viewport">, so the page is laid out ${document.documentElement.clientWidth} px wide and shrunk`,
    },
  ]
}

export function auditLayout(
  page: DeveloperContext,
  { isDevice }: PageParams<'auditLayout'>,
): PageAnswer<'auditLayout'> {
  const [elements, lines]: [Element[], TextLine[]] = [[pageRoot()], []]
  let scanned = 0
  for (const node of drawnNodes(pageRoot(), (element) => !hidesItself(element) && !isOpaque(element))) {
    if (++scanned > MOST_NODES) break
    if (node instanceof Text) lines.push(...linesOf(node))
    else if (node instanceof Element && !hidesItself(node)) elements.push(node)
  }
  const findings = [
    ...findingsOf(page, 'viewport-tag', 5, missingViewportTag(isDevice)),
    ...findingsOf(page, 'overflow', 4, sidewaysOverflow(elements, lines)),
    ...findingsOf(page, 'broken-image', 3, brokenImages(elements)),
    ...findingsOf(page, 'overlapping-text', 3, overlappingText(page, lines)),
    ...findingsOf(page, 'cut-text', 2, cutText(page, lines)),
    ...findingsOf(page, 'small-target', 1, smallTargets(elements, isDevice)),
  ]
  return { findings, omissions: scanned > MOST_NODES ? ['Only the first 30,000 nodes of the page were checked.'] : [] }
}
