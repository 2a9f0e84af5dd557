import { ToolError } from '../../../protocol/errors.ts'
import type { Box, Point } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Output, preparedFor } from '../../../protocol/tools/index.ts'
import { isPrinting } from '../../../protocol/tools/reading-tools.ts'
import { find } from '../actions/target.ts'
import { encodeScreenshot, isUniform, type Picture, pngSize } from '../base/pictures.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { holdersOf, liftToTab, requireOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { awaitDebuggingBar, capture, captureBeyondViewport, printToHost } from '../reading/capture.ts'
import { documentFor } from '../reading/frames.ts'

const PARTLY_CAPTURED = 'Only the part that is on screen was captured. Scroll for the rest.'

/** The box in the tab's viewport around a box of some frame, which is scrolled into view. */
async function boxInTab(context: ToolContext, document: PageDocument, { x, y, width, height }: Box): Promise<Box> {
  const { op } = context
  // Something may cover the frame. That is for the picture to show.
  await liftToTab(op, document, { x: x + width / 2, y: y + height / 2 }, true).catch(() => op.throwIfOver())
  const corners = [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down })))
  const lifted = await Promise.all(corners.map((corner) => liftToTab(op, document, corner, false)))
  const [xs, ys] = [lifted.map((corner) => corner.x), lifted.map((corner) => corner.y)]
  return {
    x: Math.min(...xs),
    y: Math.min(...ys),
    width: Math.max(...xs) - Math.min(...xs),
    height: Math.max(...ys) - Math.min(...ys),
  }
}

/** How a capture of the viewport lies on the page. */
async function placeOf(context: ToolContext, png: string): Promise<{ pixelsPerCss: number; pan: Point }> {
  const { op, tab } = context
  const { viewport, pixelRatio, pan } = await (await tab.documents.main(op)).call(op, 'about', null)
  const measured = pngSize(png).width / viewport.width
  // The viewport's width is rounded, so the ratio is the more exact of the two wherever they agree.
  return { pixelsPerCss: Math.abs(measured / pixelRatio - 1) < 0.01 ? pixelRatio : measured, pan }
}

async function ofBox(context: ToolContext, document: PageDocument, local: Box, type: string): Promise<Picture> {
  const { op } = context
  const inTab = await boxInTab(context, document, local)
  const png = await capture(context)
  const [{ pixelsPerCss: scale, pan }, size] = [await placeOf(context, png), pngSize(png)]
  const box = { ...inTab, x: inTab.x - pan.x, y: inTab.y - pan.y }
  const [x, y] = [Math.max(0, Math.round(box.x * scale)), Math.max(0, Math.round(box.y * scale))]
  const width = Math.min(size.width, Math.round((box.x + box.width) * scale)) - x
  const height = Math.min(size.height, Math.round((box.y + box.height) * scale)) - y
  if (width < 1 || height < 1)
    throw new ToolError('NOT_VISIBLE', 'The element has no part on screen. Capture the viewport.')
  if (width < box.width * scale - 2 || height < box.height * scale - 2) op.note(PARTLY_CAPTURED)
  return encodeScreenshot(png, type, { x, y, width, height })
}

async function take(
  context: ToolContext,
  args: Arguments<'screenshot'>,
  type: string,
): Promise<Picture & { token?: string }> {
  const { op, tab } = context
  if (args.selector) {
    const { document } = await find(context, { ...args, selector: args.selector }, { need: 'visible', step: 'look' })
    const { box, fits, isCut } = await document.call(op, 'reveal', null)
    if (isCut) op.note(PARTLY_CAPTURED)
    return fits || !document.isTop
      ? ofBox(context, document, box, type)
      : encodeScreenshot(
          await captureBeyondViewport(context, async () => (await document.call(op, 'reveal', null)).box),
          type,
        )
  }
  const document = await documentFor(context, args)
  if (!document.isTop) {
    await requireOnShow(op, document, 'visible')
    for (const { parent, key } of await holdersOf(op, document)) await parent.call(op, 'revealFrame', { key })
    const { width, height } = (await document.call(op, 'about', null)).viewport
    if (args.fullPage) op.note('Only the visible part of a frame can be captured. Scroll it for the rest.')
    return ofBox(context, document, { x: 0, y: 0, width, height }, type)
  }
  if (args.fullPage) return encodeScreenshot(await captureBeyondViewport(context), type)
  const png = await capture(context)
  const [picture, place] = await Promise.all([encodeScreenshot(png, type), placeOf(context, png)])
  const token = tab.screenshotToken.issue({ png, width: picture.width, height: picture.height, ...place })
  return { ...picture, token }
}

export async function screenshot(
  context: ToolContext,
  args: Arguments<'screenshot'>,
): Promise<Output<'screenshot'> | undefined> {
  const { op } = context
  if (isPrinting(args.saveAs)) {
    await printToHost(context)
    op.report({ file: await op.do(() => op.host.files.saveFile({})) })
    return undefined
  }
  await awaitDebuggingBar(context)
  const picture = await take(context, args, preparedFor('screenshot', op.run.prepared).imageType)
  const { data, ...image } = picture
  const possiblyBlank = await isUniform(picture)
  op.attach({ imageData: data })
  return { image: { ...image, possiblyBlank } }
}
