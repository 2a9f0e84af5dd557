import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Box } from '../../../protocol/page-api.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import { type CaptureArea, capturePng, layoutMetrics } from '../cdp/page-commands.ts'
import { printPage } from '../cdp/streams.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitAllOnShow } from '../guards/blocked-frames.ts'
import { admitDocument } from '../guards/sites.ts'
import { bestEffort, canAnswer, focusedIn, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { sendToHost } from '../page/page-files.ts'
import type { Tab } from '../tabs/tab.ts'
import { markedDocuments } from './marker.ts'

/** A caret blinks, and would make two captures of a still page differ. Code editors draw their own. */
const NO_CARET =
  '* { caret-color: transparent !important } .cm-cursorLayer, .CodeMirror-cursors, .ace_cursor, .monaco-editor .cursor { display: none !important }'

const NOTHING_DRAWN = `nothing was drawn in ${LIMITS.captureMs / 1000} s`
const NO_SCROLLBARS = '* { scrollbar-width: none !important }'
/** Chrome's debugging bar slides in for about this long after we attach. */
const DEBUGGING_BAR_MS = 700
/** A page much longer than this takes too long to draw, and is a smear once it is shrunk. */
const LONGEST_SIDE_PX = 30_000

/** The bar takes its room from the selected tab, and nothing announces it. Other tabs keep their size until shown. */
export async function awaitDebuggingBar(context: ToolContext): Promise<void> {
  const { op, tab } = context
  const left = tab.debugger.attachedAt + DEBUGGING_BAR_MS - Date.now()
  if (left > 0 && (await op.do(() => chrome.tabs.get(tab.chromeId))).active) await op.pause(left)
}

async function styleForNow(op: Operation, document: PageDocument, css: string): Promise<void> {
  const added = document.script.addStyle(css)
  op.onEnd(async () => (await added)())
  await op.do(() => added)
}

/** A capture draws the top document anew, but takes a frame in another process as it was last drawn. */
async function untilDrawn(op: Operation, document: PageDocument): Promise<void> {
  if (!document.isTop) await bestEffort(op, document.call(op, 'untilDrawn', null))
}

async function hideMarker(op: Operation, document: PageDocument): Promise<void> {
  await bestEffort(op, document.call(op, 'unmark', null))
  await untilDrawn(op, document)
}

async function hideCaret(context: ToolContext): Promise<void> {
  const { op, tab } = context
  const focus = await bestEffort(op, focusedIn(op, tab.documents, await tab.documents.main(op))).catch(() => undefined)
  if (!focus?.editable) return
  await styleForNow(op, focus.document, NO_CARET)
  await untilDrawn(op, focus.document)
}

/** The model must never see a stored secret, and a code field or "Show password" would draw it. */
async function coverSecrets({ op, tab, conversation }: ToolContext): Promise<void> {
  if (!conversation.record.hasUsedStoredSecret) return
  const covering = (await tab.documents.all(op)).filter((document) => !document.block && canAnswer(document))
  const cover = async (document: PageDocument): Promise<void> => {
    op.onEnd(() => document.tell('coverSecrets', false))
    await document.call(op, 'coverSecrets', true).catch(ignoring(op, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
    await untilDrawn(op, document)
  }
  await Promise.all(covering.map(cover))
}

async function failed(tab: Tab, reason: string): Promise<ToolError> {
  const { state } = await chrome.windows.get((await chrome.tabs.get(tab.chromeId)).windowId)
  const advice =
    state === 'minimized' ? 'The window is minimized: ask the user to restore it.' : 'Try again, or use inspect.'
  return new ToolError('CAPTURE_FAILED', `The browser gave no picture: ${reason}. ${advice}`)
}

/** Like `capture`, with sites that the agent may not see. It is for the user's eyes alone. */
export async function captureForUser(context: ToolContext, area: CaptureArea = {}): Promise<string> {
  const { op, tab } = context
  const giveUpAt = Date.now() + LIMITS.captureMs
  await tab.attachment.require(op)
  await Promise.all([
    hideCaret(context),
    coverSecrets(context),
    ...markedDocuments(tab).map((document) => hideMarker(op, document)),
  ])
  const captured = tab.attachment.retrying(op, () => capturePng(tab.debugger, area))
  const png = await op.within(giveUpAt - Date.now(), captured).catch(async (error: unknown) => {
    op.throwIfOver()
    throw await failed(tab, op.redactor.quote(messageOf(error)))
  })
  if (!png) throw await failed(tab, NOTHING_DRAWN)
  return png
}

/** A printed page has its frames from top to bottom, on screen or not. */
async function admitAllPrinted(context: ToolContext): Promise<void> {
  const { op, tab } = context
  for (const document of await tab.documents.all(op))
    if (document.block && (await bestEffort(op, isOnShow(op, document))) !== false)
      await admitDocument(context, document)
}

/** Sends the host the page as a PDF. It shows as little as a screenshot of blocked sites and stored secrets. */
export async function printToHost(context: ToolContext): Promise<void> {
  const { op, tab } = context
  await admitAllPrinted(context)
  await Promise.all([coverSecrets(context), ...markedDocuments(tab).map((document) => hideMarker(op, document))])
  await sendToHost(op, printPage(tab.debugger)).catch((error: unknown) => {
    if (error instanceof ToolError) throw error
    const advice = 'If the tab shows a PDF already, use download.'
    throw new ToolError(
      'CAPTURE_FAILED',
      `The browser did not print the page: ${op.redactor.quote(messageOf(error))}. ${advice}`,
    )
  })
  // Printing loads the frames that the page had put off.
  await admitAllPrinted(context)
}

/** The viewport as a PNG in base64, in the screen's own pixels. */
export async function capture(context: ToolContext, area: CaptureArea = {}): Promise<string> {
  await admitAllOnShow(context)
  const png = await captureForUser(context, area)
  // A site may have come into the page meanwhile.
  await admitAllOnShow(context)
  return png
}

/** A part of the top document that is larger than the viewport: the one that `measure` gives, or else all of it. */
export async function captureBeyondViewport(context: ToolContext, measure?: () => Promise<Box>): Promise<string> {
  const { op, tab } = context
  // Chrome drops the scrollbars for such a capture, which moves the content. So we do that first, and then measure.
  const styled = styleForNow(op, await tab.documents.main(op), NO_SCROLLBARS).then(() => true)
  if (!(await op.within(LIMITS.captureMs, styled))) throw await failed(tab, NOTHING_DRAWN)
  const area = await measure?.()
  const { cssContentSize, cssVisualViewport } = await op.do(() => layoutMetrics(tab.debugger))
  const { pageX, pageY, zoom = 1 } = cssVisualViewport
  const whole = area ? { ...area, x: area.x + pageX, y: area.y + pageY } : cssContentSize
  const box = {
    ...whole,
    width: Math.min(whole.width, LONGEST_SIDE_PX),
    height: Math.min(whole.height, LONGEST_SIDE_PX),
  }
  if (box.width < whole.width || box.height < whole.height) {
    op.note(
      `Only the first ${LONGEST_SIDE_PX} px of ${Math.round(whole.width)}x${Math.round(whole.height)} were captured.`,
    )
  }
  const scale = Math.min(1, LIMITS.imageSide / (Math.max(box.width, box.height) * zoom))
  if (scale < 0.4)
    op.note(`The image is shrunk to ${Math.ceil(scale * 100)}%. For detail, scroll and capture the viewport.`)
  const clip = { x: box.x * zoom, y: box.y * zoom, width: box.width * zoom, height: box.height * zoom, scale }
  return capture(context, { clip, captureBeyondViewport: true })
}
