import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams, Point } from '../../../protocol/page-api.ts'
import { boxOf, isFrame, lineage, styleOf, treesBelow } from '../dom/dom.ts'
import { blockerOf, isVisible, scrollsOn } from '../dom/visibility.ts'
import { mention } from '../semantics/controls.ts'
import { mayBeMoving, nextFrame, nextMutation } from '../settle/activity.ts'
import { coveredError, elementAt, isInViewport } from './hit.ts'

// This document's side of its child frames. Each iframe element gets a key, which the worker pairs with a frame.

const keys = new WeakMap<Element, number>()
const elements = new Map<number, WeakRef<Element>>()
const announced = new Map<string, MessageEventSource | null>()
const ANNOUNCEMENT = '{"tabreins":"'

export function keyOfFrame(element: Element): number {
  const key = keys.get(element) ?? elements.size + 1
  keys.set(element, key)
  if (!elements.has(key)) elements.set(key, new WeakRef(element))
  return key
}

function frameElement(key: number): HTMLElement {
  const element = elements.get(key)?.deref()
  if (element instanceof HTMLElement && element.isConnected) return element
  throw new ToolError('STALE_FRAME', 'The frame was removed. List the frames again.')
}

function onMessage(event: MessageEvent): void {
  if (typeof event.data !== 'string' || !event.data.startsWith(ANNOUNCEMENT)) return
  event.stopImmediatePropagation()
  if (announced.size > 100) announced.clear()
  announced.set(event.data, event.source)
}

export function listenForChildren(): void {
  addEventListener('message', onMessage, true)
}

export function announceToParent({ nonce }: PageParams<'announceToParent'>): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index
  // A frame inside a shadow root has no index.
  parent.postMessage(`${ANNOUNCEMENT}${nonce}"}`, '*')
  return -1
}

export async function keyOfChild({ index, nonce }: PageParams<'keyOfChild'>): Promise<number | null> {
  const message = `${ANNOUNCEMENT}${nonce}"}`
  if (index < 0 && !announced.has(message)) await nextMutation()
  const child = index < 0 ? announced.get(message) : window[index]
  for (const tree of treesBelow(document)) {
    const owner = [...tree.querySelectorAll('iframe, frame, object')].find(
      (element) => isFrame(element) && element.contentWindow === child,
    )
    if (owner) return keyOfFrame(owner)
  }
  return null
}

export function frameIsVisible({ key }: PageParams<'frameIsVisible'>): boolean {
  return isVisible(frameElement(key))
}

export function checkFrame({ key, need }: PageParams<'checkFrame'>): void {
  const frame = frameElement(key)
  if (!isVisible(frame)) throw new ToolError('NOT_VISIBLE', 'The frame is hidden. Reveal it first.')
  const blocker = need === 'enabled' && blockerOf(frame)
  if (!blocker) return
  const why =
    blocker instanceof HTMLDialogElement
      ? `is behind the modal dialog ${mention(blocker)}`
      : 'is inert, most likely under an overlay'
  throw new ToolError('COVERED', `The frame ${why}. Deal with that first.`)
}

export async function revealFrame({ key }: PageParams<'revealFrame'>): Promise<void> {
  frameElement(key).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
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
export function frameUnder(point: Point): PageAnswer<'frameUnder'> {
  const frame = elementAt(point)
  if (!frame || !isFrame(frame)) return null
  const origin = mapPoint(frame, { x: 0, y: 0 })
  const { a, b, c, d } = distortionOf(frame)
  const { x, y } = new DOMMatrix([a, b, c, d, origin.x, origin.y]).inverse().transformPoint(point)
  return { key: keyOfFrame(frame), point: { x, y } }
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

export async function liftPoint({ key, point, check }: PageParams<'liftPoint'>): Promise<Point> {
  const frame = frameElement(key)
  const isClear = (): boolean => elementAt(mapPoint(frame, point)) === frame
  if (!check) return mapPoint(frame, point)
  checkFrame({ key, need: 'visible' })
  const mustScroll = !isClear()
  if (mustScroll) scrollToMiddle(frame, point)
  if (mustScroll || mayBeMoving()) await nextFrame()
  const lifted = mapPoint(frame, point)
  if (!isClear()) throw coveredError(frame, isInViewport(lifted) ? elementAt(lifted) : undefined)
  return lifted
}
