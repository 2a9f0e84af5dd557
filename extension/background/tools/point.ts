import { ToolError } from '../../../protocol/errors.ts'
import { parseKey } from '../../../protocol/keys.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Box, Point } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { dragAlong } from '../acting/dragging.ts'
import { pressKey, typeText } from '../acting/keyboard.ts'
import { liftToTab } from '../acting/pointer.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { looksTheSame, pngSize } from '../browser/pictures.ts'
import { ignoring, type Operation } from '../operation.ts'
import { capture } from '../reading/capture.ts'
import { documentUnder, focusedIn } from '../reading/frames.ts'
import type { Snapshot, Tab } from '../tabs/tab.ts'

/** How far around a point `match: "target"` compares, in CSS pixels. */
const SURROUNDINGS_PX = 32

function spend(tab: Tab, token: string): Snapshot {
  const { snapshot } = tab
  const isLatest = snapshot?.token === token.trim()
  if (isLatest) tab.snapshot = undefined
  if (isLatest && Date.now() - snapshot.takenAt <= LIMITS.screenshotTokenMs) return snapshot
  const why = isLatest ? 'is more than 60 s old' : "is spent, or is not this tab's latest"
  throw new ToolError('STALE_SCREENSHOT', `That token ${why}. Take a new screenshot, and aim by that.`)
}

/** The call's points, from the image's pixels to the page's. */
function pointsOf(
  { x, y, toX, toY, action }: Arguments<'point'>,
  { width, height, png, pixelsPerCss }: Snapshot,
): Point[] {
  const scale = pngSize(png).width / width / pixelsPerCss
  return [[x, y], ...(action === 'drag' ? [[toX, toY]] : [])].flatMap(([across, down]) => {
    if (across === undefined || down === undefined) return []
    if (across < width && down < height) return [{ x: across * scale, y: down * scale }]
    throw new ToolError('INVALID_ARGUMENT', `${across},${down} is outside the image, which is ${width}x${height}.`)
  })
}

function surroundings({ x, y, width, height }: Box, scale: number): Box {
  const [left, top] = [Math.round((x - SURROUNDINGS_PX) * scale), Math.round((y - SURROUNDINGS_PX) * scale)]
  const side = (length: number): number => Math.round(Math.min(length + 2 * SURROUNDINGS_PX, LIMITS.imageSide) * scale)
  return { x: left, y: top, width: side(width), height: side(height) }
}

/** A press that a busy page gets late is kept from it. It is not sent again, since the screenshot is old by then. */
async function pressInTime(op: Operation, document: PageDocument, press: () => Promise<void>): Promise<void> {
  await document.call(op, 'guardPoint', null)
  await press()
  if (await document.call(op, 'cameLate', null).catch(ignoring(op, 'STALE_FRAME')))
    throw new ToolError('PAGE_CHANGED', 'The page was busy, so the press was kept from it. Take a new screenshot.')
}

export async function point(op: Operation, tab: Tab, args: Arguments<'point'>): Promise<void> {
  const { action, modifiers } = args
  // A slip in the coordinates costs no token.
  const points = tab.snapshot?.token === args.token.trim() ? pointsOf(args, tab.snapshot) : []
  const snapshot = spend(tab, args.token)
  const [from, to] = points
  const top = await tab.documents.main(op)
  const focus = from ? undefined : await focusedIn(op, tab, top)
  const focusBox = focus?.box && { ...focus.box, ...(await liftToTab(op, tab, focus.document, focus.box, false)) }
  const targets = focusBox ? [focusBox] : points.map((at) => ({ ...at, width: 0, height: 0 }))
  const areas =
    args.match === 'target' && targets.length > 0
      ? targets.map((box) => surroundings(box, snapshot.pixelsPerCss))
      : undefined

  const under = await Promise.all(points.map((at) => documentUnder(op, tab, top, at)))
  const document = under[0] ?? focus?.document ?? top
  const others = [...new Set([top, ...under])].filter((other) => other !== document)

  const work = async (): Promise<void> => {
    if (!(await looksTheSame(snapshot.png, await capture(op, tab), areas))) {
      const advice = areas ? '' : ' If the page is animated elsewhere, pass match: "target".'
      throw new ToolError('PAGE_CHANGED', `The page no longer looks as in that screenshot. Take a new one.${advice}`)
    }
    if (action === 'type') return typeText(op, tab, focus?.document ?? top, args.text ?? '')
    if (!from) return pressKey(op, tab, focus?.document ?? top, parseKey(args.key ?? '', modifiers ?? []))
    if (action === 'click') return pressInTime(op, document, () => tab.input.click(op, from, { modifiers }))
    if (action === 'scroll') return tab.input.wheel(op, from, args.deltaX ?? 0, args.deltaY ?? 0, modifiers)
    await tab.input.move(op, from, modifiers)
    const press = (): Promise<void> => pressInTime(op, document, () => tab.input.press(op, from, modifiers))
    if (to) await dragAlong(op, tab, top, { from, press, towards: to, end: async () => to, modifiers })
  }
  await act(op, tab, document, work, { others })
}
