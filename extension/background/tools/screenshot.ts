import { ToolError } from '../../../protocol/errors.ts'
import type { Box } from '../../../protocol/page-api.ts'
import { type Arguments, preparedFor } from '../../../protocol/tools/index.ts'
import { liftToTab } from '../acting/pointer.ts'
import { find } from '../acting/target.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { develop, isUniform, type Picture, pngSize } from '../browser/pictures.ts'
import type { Operation } from '../operation.ts'
import { awaitDebuggingBar, capture, captureBeyondViewport } from '../reading/capture.ts'
import { documentFor, holdersOf, requireOnShow } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

const PARTLY_CAPTURED = 'Only the part that is on screen was captured. Scroll for the rest.'

/** The box in the tab's viewport around a box of some frame, which is scrolled into view. */
async function boxInTab(op: Operation, tab: Tab, document: PageDocument, { x, y, width, height }: Box): Promise<Box> {
  // Something may cover the frame. That is for the picture to show.
  await liftToTab(op, tab, document, { x: x + width / 2, y: y + height / 2 }, true).catch(() => op.throwIfOver())
  const corners = [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down })))
  const lifted = await Promise.all(corners.map((corner) => liftToTab(op, tab, document, corner, false)))
  const [xs, ys] = [lifted.map((corner) => corner.x), lifted.map((corner) => corner.y)]
  return {
    x: Math.min(...xs),
    y: Math.min(...ys),
    width: Math.max(...xs) - Math.min(...xs),
    height: Math.max(...ys) - Math.min(...ys),
  }
}

async function pixelsPerCss(op: Operation, tab: Tab, png: string): Promise<number> {
  const { viewport, pixelRatio } = await (await tab.documents.main(op)).call(op, 'about', null)
  const measured = pngSize(png).width / viewport.width
  // The viewport's width is rounded, so the ratio is the more exact of the two wherever they agree.
  return Math.abs(measured / pixelRatio - 1) < 0.01 ? pixelRatio : measured
}

async function ofBox(op: Operation, tab: Tab, document: PageDocument, local: Box, type: string): Promise<Picture> {
  const box = await boxInTab(op, tab, document, local)
  const png = await capture(op, tab)
  const [scale, size] = [await pixelsPerCss(op, tab, png), pngSize(png)]
  const [x, y] = [Math.max(0, Math.round(box.x * scale)), Math.max(0, Math.round(box.y * scale))]
  const width = Math.min(size.width, Math.round((box.x + box.width) * scale)) - x
  const height = Math.min(size.height, Math.round((box.y + box.height) * scale)) - y
  if (width < 1 || height < 1)
    throw new ToolError('NOT_VISIBLE', 'The element has no part on screen. Capture the viewport.')
  if (width < box.width * scale - 2 || height < box.height * scale - 2) op.note(PARTLY_CAPTURED)
  return develop(png, type, { x, y, width, height })
}

async function take(
  op: Operation,
  tab: Tab,
  args: Arguments<'screenshot'>,
  type: string,
): Promise<Picture & { token?: string }> {
  if (args.selector) {
    const { document } = await find(op, tab, { ...args, selector: args.selector }, { need: 'visible' })
    const { box, fits, isCut } = await document.call(op, 'reveal', null)
    if (isCut) op.note(PARTLY_CAPTURED)
    return fits || !document.isTop
      ? ofBox(op, tab, document, box, type)
      : develop(await captureBeyondViewport(op, tab, async () => (await document.call(op, 'reveal', null)).box), type)
  }
  const document = await documentFor(op, tab, args)
  if (!document.isTop) {
    await requireOnShow(op, tab, document, 'visible')
    for (const { parent, key } of await holdersOf(op, tab, document)) await parent.call(op, 'revealFrame', { key })
    const { width, height } = (await document.call(op, 'about', null)).viewport
    if (args.fullPage) op.note('Of a frame, only what its box shows can be captured. Scroll it for the rest.')
    return ofBox(op, tab, document, { x: 0, y: 0, width, height }, type)
  }
  if (args.fullPage) return develop(await captureBeyondViewport(op, tab), type)
  const png = await capture(op, tab)
  const [picture, scale] = await Promise.all([develop(png, type), pixelsPerCss(op, tab, png)])
  const token = `s${crypto.randomUUID().slice(0, 6)}`
  tab.snapshot = { token, takenAt: Date.now(), png, width: picture.width, height: picture.height, pixelsPerCss: scale }
  return { ...picture, token }
}

export async function screenshot(op: Operation, tab: Tab, args: Arguments<'screenshot'>): Promise<void> {
  await awaitDebuggingBar(op, tab)
  const picture = await take(op, tab, args, preparedFor('screenshot', op.run.prepared).imageType)
  const { data, ...image } = picture
  op.report({ image: { ...image, possiblyBlank: await isUniform(picture) } })
  op.imageData = data
}
