import { ToolError } from '../../../protocol/errors.ts'
import { parseKey } from '../../../protocol/keys.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Box, Point } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { dragAlong } from '../actions/dragging.ts'
import { KEYS, pressKey, typeText } from '../actions/keyboard.ts'
import { reportLostKeys } from '../actions/readback.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import { looksTheSame, pngSize } from '../base/pictures.ts'
import { checksFor } from '../consent/checks.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { passGate } from '../guards/gate.ts'
import { documentUnder, focusedIn, liftToTab } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { capture } from '../reading/capture.ts'
import type { AimingShot } from '../tabs/screenshot-token.ts'

/** How far around a point `match: "target"` compares, in CSS pixels. */
const SURROUNDINGS_PX = 32

/** The call's points, from the image's pixels to the page's. */
function pointsOf(
  { x, y, toX, toY, action, path = [] }: Arguments<'point'>,
  { width, height, png, pixelsPerCss, pan }: AimingShot,
): Point[] {
  const scale = pngSize(png).width / width / pixelsPerCss
  const via = path.flatMap((across, index) => (index % 2 === 0 ? [[across, path[index + 1]]] : []))
  return [[x, y], ...(action === 'drag' ? [...via, [toX, toY]] : [])].flatMap(([across, down]) => {
    if (across === undefined || down === undefined) return []
    if (across < width && down < height) return [{ x: pan.x + across * scale, y: pan.y + down * scale }]
    throw new ToolError('INVALID_ARGUMENT', `${across},${down} is outside the image, which is ${width}x${height}.`)
  })
}

function surroundings({ x, y, width, height }: Box, { pixelsPerCss: scale, pan }: AimingShot): Box {
  const [left, top] = [
    Math.round((x - pan.x - SURROUNDINGS_PX) * scale),
    Math.round((y - pan.y - SURROUNDINGS_PX) * scale),
  ]
  const side = (length: number): number => Math.round(Math.min(length + 2 * SURROUNDINGS_PX, LIMITS.imageSide) * scale)
  return { x: left, y: top, width: side(width), height: side(height) }
}

/** A press that a busy page gets late is kept from it. It is not sent again, since the screenshot is old by then. */
async function pressInTime(op: Operation, document: PageDocument, press: () => Promise<void>): Promise<void> {
  await document.call(op, 'guardPoint', null)
  await press()
  if (await document.call(op, 'cameLate', null).catch(ignoring(op, 'STALE_FRAME')))
    throw new ToolError('PAGE_CHANGED', 'The page was busy, so the press was not delivered. Take a new screenshot.')
}

/** If the user is asked, the comparison with the screenshot comes after their answer. */
async function consentAt(
  context: ToolContext,
  action: Arguments<'point'>['action'],
  spots: { document: PageDocument; point: Point }[],
): Promise<void> {
  if (action !== 'click' && action !== 'drag') return
  for (const spot of new Set([...spots.slice(0, 1), ...spots.slice(-1)])) {
    const doing = spot === spots[0] ? action : 'drop something on'
    await passGate(context, async () => spot, checksFor({ gesture: action, doing, at: { point: spot.point } }))
  }
}

export async function point(context: ToolContext, args: Arguments<'point'>): Promise<void> {
  const { op, tab } = context
  const { action, modifiers } = args
  const shot = tab.screenshotToken.shotFor(args.token)
  const points = pointsOf(args, shot)
  // Only now, so that a call with coordinates outside the image can be corrected without a new screenshot.
  tab.screenshotToken.revoke()
  const [from, ...via] = points
  const to = via.pop()
  const top = await tab.documents.main(op)
  const focus = from ? undefined : await focusedIn(op, tab.documents, top)
  const focusBox = focus?.box && { ...focus.box, ...(await liftToTab(op, focus.document, focus.box, false)) }
  const targets = focusBox ? [focusBox] : points.map((at) => ({ ...at, width: 0, height: 0 }))
  const areas =
    args.match === 'target' && targets.length > 0 ? targets.map((box) => surroundings(box, shot)) : undefined

  const under = await Promise.all(points.map((at) => documentUnder(op, tab.documents, top, at)))
  const document = under[0]?.document ?? focus?.document ?? top
  const others = [...new Set([top, ...under.map((spot) => spot.document)])].filter((other) => other !== document)
  if (focus) await passGate(context, async () => focus, checksFor(KEYS))
  await consentAt(context, action, under)

  const { text = '' } = args
  const work = async (): Promise<void> => {
    if (!(await looksTheSame(shot.png, await capture(context), areas))) {
      const advice = areas ? '' : ' If the page is animated elsewhere, pass match: "target".'
      throw new ToolError('PAGE_CHANGED', `The page has changed since that screenshot. Take a new one.${advice}`)
    }
    if (action === 'type') return reportLostKeys(context, text, await typeText(context, focus?.document ?? top, text))
    if (!from) return pressKey(context, focus?.document ?? top, parseKey(args.key ?? '', modifiers ?? []))
    if (action === 'click') return pressInTime(op, document, () => tab.input.click(op, from, { modifiers }))
    if (action === 'scroll') return tab.input.wheel(op, from, args.deltaX ?? 0, args.deltaY ?? 0, modifiers)
    await tab.input.move(op, from, modifiers)
    const press = (): Promise<void> => pressInTime(op, document, () => tab.input.press(op, from, modifiers))
    if (to) await dragAlong(context, top, { from, press, via, towards: via[0] ?? to, end: async () => to, modifiers })
  }
  await act(context, document, work, { others, marks: 'pointer' })
}
