import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams, Point } from '../../../protocol/page-api.ts'
import { boxOf, isFrame, lineage, styleOf, treesBelow } from '../dom/dom.ts'
import { blockerOf, isVisible, scrollsOn } from '../dom/visibility.ts'
import { mention } from '../semantics/controls.ts'
import { nextFrame } from '../settle/next-frame.ts'
import type { InputContext } from './context.ts'
import { coveredError, elementAt, isInViewport } from './hit.ts'

// This document's side of its child frames.

const ANNOUNCEMENT = '{"tabreins":"'

function onMessage(page: InputContext, event: MessageEvent): void {
  if (typeof event.data !== 'string' || !event.data.startsWith(ANNOUNCEMENT)) return
  event.stopImmediatePropagation()
  if (page.announcedFrames.size > 100) page.announcedFrames.clear()
  page.announcedFrames.set(event.data, event.source)
}

export function listenForChildren(page: InputContext): void {
  page.scope.listen(window, 'message', (event: MessageEvent) => onMessage(page, event))
}

export function announceToParent({ nonce }: PageParams<'announceToParent'>): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index
  // A frame inside a shadow root has no index.
  parent.postMessage(`${ANNOUNCEMENT}${nonce}"}`, '*')
  return -1
}

export async function keyOfChild(
  page: InputContext,
  { index, nonce, url }: PageParams<'keyOfChild'>,
): Promise<number | null> {
  const message = `${ANNOUNCEMENT}${nonce}"}`
  if (index < 0 && !page.announcedFrames.has(message)) await page.activity.nextMutation()
  const child = index < 0 ? page.announcedFrames.get(message) : window[index]
  for (const tree of treesBelow(document)) {
    const frames = [...tree.querySelectorAll('iframe, frame, object, embed')].filter(isFrame)
    // An embed does not give its window.
    const embeds = frames.filter((element) => element instanceof HTMLEmbedElement)
    const owner =
      frames.find((element) => !(element instanceof HTMLEmbedElement) && element.contentWindow === child) ??
      embeds.find(({ src }) => src === url)
    if (owner) return page.frameKeys.keyOf(owner)
  }
  return null
}

export function frameIsVisible(page: InputContext, { key }: PageParams<'frameIsVisible'>): boolean {
  return isVisible(page.frameKeys.elementOf(key))
}

export function checkFrame(page: InputContext, { key, need }: PageParams<'checkFrame'>): void {
  const frame = page.frameKeys.elementOf(key)
  if (!isVisible(frame)) throw new ToolError('NOT_VISIBLE', 'The frame is hidden. Reveal it first.')
  const blocker = need === 'enabled' && blockerOf(frame)
  if (!blocker) return
  const why =
    blocker instanceof HTMLDialogElement
      ? `is behind the modal dialog ${mention(page, blocker)}`
      : 'is inert, most likely under an overlay'
  throw new ToolError('COVERED', `The frame ${why}. Close what covers it first.`)
}

export async function revealFrame(page: InputContext, { key }: PageParams<'revealFrame'>): Promise<void> {
  page.frameKeys.elementOf(key).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  await nextFrame()
}

/** How the element and its ancestors rotate, skew and scale it. */
function distortionOf(element: Element): DOMMatrix {
  let matrix = new DOMMatrix()
  for (const ancestor of lineage(element)) {
    const { transform, rotate, scale, zoom } = styleOf(ancestor)
    const own = [
      /^\S+$/.test(rotate) && rotate !== 'none' && `rotate(${rotate})`,
      scale !== 'none' && `scale(${scale.split(' ').slice(0, 2).join()})`,
      transform !== 'none' && transform,
      `scale(${zoom})`,
    ]
    matrix = new DOMMatrix(own.filter(Boolean).join(' ')).multiply(matrix)
  }
  return matrix
}

/** Under any flat transform an element's centre stays the centre of its bounding box, so points are mapped from there. */
function mapPoint(frame: HTMLElement, { x, y }: Point): Point {
  const style = styleOf(frame)
  const fromCentreX = frame.clientLeft + Number.parseFloat(style.paddingLeft) + x - frame.offsetWidth / 2
  const fromCentreY = frame.clientTop + Number.parseFloat(style.paddingTop) + y - frame.offsetHeight / 2
  const { a, b, c, d } = distortionOf(frame)
  const box = boxOf(frame)
  return {
    x: box.x + box.width / 2 + a * fromCentreX + c * fromCentreY,
    y: box.y + box.height / 2 + b * fromCentreX + d * fromCentreY,
  }
}

/** The reverse of `liftPoint`: the child frame that is under a point, and where in it the point falls. */
export function frameUnder(page: InputContext, point: Point): PageAnswer<'frameUnder'> {
  const frame = elementAt(point)
  if (!frame || !isFrame(frame)) return null
  const origin = mapPoint(frame, { x: 0, y: 0 })
  const { a, b, c, d } = distortionOf(frame)
  const { x, y } = new DOMMatrix([a, b, c, d, origin.x, origin.y]).inverse().transformPoint(point)
  return { key: page.frameKeys.keyOf(frame), point: { x, y } }
}

function scrollToMiddle(frame: HTMLElement, point: Point): void {
  for (const scroller of lineage(frame)) {
    const isPage = scroller === document.documentElement
    if (!isPage && !scrollsOn(scroller, 'y') && !scrollsOn(scroller, 'x')) continue
    const area = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(scroller)
    const { x, y } = mapPoint(frame, point)
    const left = x < area.left || x > area.right ? x - area.x - area.width / 2 : 0
    ;(isPage ? window : scroller).scrollBy({ left, top: y - area.y - area.height / 2, behavior: 'instant' })
  }
}

export async function liftPoint(page: InputContext, { key, point, check }: PageParams<'liftPoint'>): Promise<Point> {
  const frame = page.frameKeys.elementOf(key)
  const isClear = (): boolean => isInViewport(mapPoint(frame, point)) && elementAt(mapPoint(frame, point)) === frame
  if (!check) return mapPoint(frame, point)
  checkFrame(page, { key, need: 'visible' })
  const mustScroll = !isClear()
  if (mustScroll) scrollToMiddle(frame, point)
  // Only this pans a phone's screen.
  if (!isInViewport(mapPoint(frame, point)))
    frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  if (mustScroll || page.activity.mayBeMoving()) await nextFrame()
  const lifted = mapPoint(frame, point)
  if (!isClear()) throw coveredError(page, frame, isInViewport(lifted) ? elementAt(lifted) : undefined)
  return lifted
}
