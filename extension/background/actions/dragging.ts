import type { Protocol } from 'devtools-protocol'
import type { Point } from '../../../protocol/page-api.ts'
import type { Modifier } from '../../../protocol/tools/fields.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitUnder } from '../guards/blocked-frames.ts'
import type { PageDocument } from '../page/page-document.ts'

const STEPS = 8
/** Far enough for the browser and for libraries to take a press for a drag. */
const START_PX = 8
const PAST_PX = 3

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y)
}

async function scrollOf(op: Operation, document: PageDocument): Promise<Point | undefined> {
  const about = await document.call(op, 'about', null).catch(ignoring(op, 'STALE_FRAME'))
  return about && { x: about.viewport.scrollX, y: about.viewport.scrollY }
}

type DragPath = {
  from: Point
  /** Puts the button down at `from`, guarded against a page that hangs. */
  press(): Promise<void>
  /** How long to wait between the press and the first move. */
  holdMs?: number
  /** Points to pass on the way. */
  via?: Point[]
  /** The end is the middle of another element, which a sortable list wants to see crossed. */
  crossesEnd?: boolean
  /** Which way to set off. */
  towards: Point
  /** Asked once the drag has begun, since finding the end may scroll the page. */
  end(): Promise<Point>
  modifiers?: Modifier[]
}

/** Presses, moves in steps and lets go. If the page starts a native drag, it goes on as one. */
export async function dragAlong(
  context: ToolContext,
  document: PageDocument,
  { from, press, holdMs, via = [], crossesEnd, towards, end, modifiers }: DragPath,
): Promise<void> {
  const { op, tab } = context
  const { input } = tab
  let data: Protocol.Input.DragData | undefined
  let hasEntered = false
  const moveTo = async (point: Point): Promise<void> => {
    if (data) await input.dragEvent(op, { type: hasEntered ? 'dragOver' : 'dragEnter', ...point, data })
    hasEntered = data !== undefined
    if (!hasEntered) await input.move(op, point, modifiers)
    await document.call(op, 'nextFrame', null).catch(ignoring(op, 'STALE_FRAME'))
  }

  await admitUnder(context, towards)
  await input.interceptDrags(op, (started) => {
    data = started
  })
  await press()
  if (holdMs) await op.pause(holdMs)
  const start = between(from, towards, Math.min(1, START_PX / (distance(from, towards) || 1)))
  await moveTo(between(from, start, 0.6))
  await moveTo(start)
  let to = await end()
  await admitUnder(context, to)
  const scrolledBefore = await scrollOf(op, document)
  let at = start
  const legSteps = Math.ceil(STEPS / (via.length + 1))
  for (const next of [...via, to]) {
    if (next !== to) await admitUnder(context, next)
    for (let step = 1; step <= legSteps; step++) await moveTo(between(at, next, step / legSteps))
    at = next
  }
  if (crossesEnd)
    await moveTo({ x: to.x + Math.sign(to.x - from.x) * PAST_PX, y: to.y + Math.sign(to.y - from.y) * PAST_PX })
  // Lists make room with an animation, and ignore the pointer until it is over.
  await document.call(op, 'settle', { withinMs: 500, afterLoad: false }).catch(ignoring(op, 'STALE_FRAME'))
  // Libraries scroll the page while the pointer is near its edge. If that has moved the goal, follow it.
  const scrolled = await scrollOf(op, document)
  if (scrolled && scrolledBefore && distance(scrolled, scrolledBefore) > 0 && distance(await end(), to) > 1) {
    to = { x: to.x - scrolled.x + scrolledBefore.x, y: to.y - scrolled.y + scrolledBefore.y }
    await moveTo(to)
  }
  await moveTo(to)
  if (data) await input.dragEvent(op, { type: 'drop', ...to, data })
  else await input.release(op, modifiers)
}
