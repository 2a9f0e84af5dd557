import type { PageAnswer, PageParams, Shortcut } from '../../../protocol/page-api.ts'
import type { Scope } from '../dom/scope.ts'
import type { ProbeLink } from '../link/probe-link.ts'
import type { SecretsContext } from '../secrets/secrets.ts'
import type { Activity, Reaction } from './activity.ts'
import { nextFrame } from './next-frame.ts'
import type { Outlook, Prospect } from './outlook.ts'
import type { Refusals } from './refusals.ts'
import type { Responses } from './responses.ts'
import type { RestingPointer } from './resting-pointer.ts'

export type SettleContext = SecretsContext & {
  readonly scope: Scope
  readonly probe: ProbeLink
  readonly activity: Activity
  readonly responses: Responses
  readonly outlook: Outlook
  readonly refusals: Refusals
  readonly restingPointer: RestingPointer
  /** An element as a message names it. */
  mention(element: Element): string
}

type Rest = Pick<PageAnswer<'settle'>, 'isQuiet' | 'pending'>

/** A script's animation may stand still for a frame or two, as its values are rounded. */
const ANIMATION_GAP_MS = 50

/** Chrome draws straight after a click, often sooner than the worker can ask. So that frame is watched from here. */
export function watchFrameAfterClick({ activity: { reaction } }: SettleContext): void {
  if (!reaction) return
  let count: number | undefined
  requestAnimationFrame(() => {
    count = reaction.count
  })
  reaction.countBeforeFrame = nextFrame().then(() => count)
}

/** Whether the page has run its queued tasks, put nothing off, and reacted exactly `count` times. */
async function isDoneAt(page: SettleContext, count: number): Promise<boolean> {
  const { probe, activity, outlook, restingPointer } = page
  if (activity.reaction?.count !== count) return false
  await Promise.race([scheduler.postTask(() => {}, { priority: 'background' }), nextFrame()])
  const { reaction } = activity
  if (!probe.hasDeferredNothing() || reaction?.count !== count || activity.hasShortTransition(reaction.startedAt))
    return false
  const { awaited, pending } = outlook.prospect(reaction.causedFrom)
  if (awaited || pending || (count > 0 && restingPointer.isOverNewElement())) return false
  reaction.until = 0
  return true
}

/** Whether the page has nothing left to do in the next frame but draw. */
async function mayTake(page: SettleContext, shortcut: Shortcut): Promise<boolean> {
  if (shortcut === 'unseen') return isDoneAt(page, 0)
  // The page must have answered the click at once, and been still since. One that has not answered may be about to.
  const { activity } = page
  const { reaction } = activity
  if (!reaction?.count) return false
  const count = await reaction.countBeforeFrame
  return !!count && activity.movedAt < reaction.startedAt && isDoneAt(page, count)
}

function isMoving(activity: Activity, { startedAt, styledFrames, restyledAt }: Reaction): boolean {
  return (
    (styledFrames > 2 && performance.now() - restyledAt < ANIMATION_GAP_MS) || activity.hasShortTransition(startedAt)
  )
}

/** Waits for a frame before and after which nothing that the action set off is due, and in which nothing has moved. */
async function untilQuiet(page: SettleContext, since: number, withinMs: number): Promise<Rest> {
  const { scope, activity, outlook, restingPointer } = page
  const limit = performance.now() + withinMs
  const { reaction } = activity
  if (reaction) reaction.until = Infinity
  const causedFrom = reaction?.causedFrom ?? since
  let prospect: Prospect = outlook.prospect(causedFrom)
  let isQuiet = false
  let awaited: string | undefined
  do {
    const [before, count] = [prospect, reaction?.count]
    await nextFrame()
    prospect = outlook.prospect(causedFrom)
    awaited = prospect.awaited ?? before.awaited
    isQuiet = !awaited && reaction?.count === count && !(reaction && isMoving(activity, reaction))
    if (isQuiet && count) isQuiet = !restingPointer.isOverNewElement()
  } while (!isQuiet && performance.now() < limit && !scope.signal.aborted)
  if (reaction) reaction.until = 0
  if (!isQuiet) return { isQuiet, pending: awaited ?? 'it keeps changing' }
  const isAnimating = reaction !== undefined && activity.hasLongAnimation(since)
  return { isQuiet, pending: prospect.pending ?? (isAnimating ? 'an animation' : undefined) }
}

function refusalSince(page: SettleContext, since: number): string | undefined {
  const refusal = page.refusals.since(since)
  if (!refusal) return undefined
  const { field, reason, others } = refusal
  // The browser's words may quote a part of the value, which no mask would catch.
  const why = page.secrets.isSecret(field) && !/^[^'"]*$/.test(reason) ? '' : `: ${page.redactor.quote(reason, 200)}`
  const more = others > 0 ? ` (and ${others} more)` : ''
  return `The browser refused to send the form, because of ${page.mention(field)}${more}${why}`
}

export async function settle(page: SettleContext, params: PageParams<'settle'>): Promise<PageAnswer<'settle'>> {
  const { activity } = page
  const { withinMs, afterLoad, ended = [], shortcut } = params
  // What moves on a page that has just loaded is its own animation, and is noted as such.
  if (afterLoad) activity.reaction = undefined
  const since = activity.reaction?.startedAt ?? performance.now() - (Date.now() - (params.since ?? Date.now()))
  activity.traces.begin(since)
  if (ended.length > 0) await page.responses.untilHandedOver(ended)
  const isDone = shortcut !== undefined && (await mayTake(page, shortcut))
  return {
    ...(isDone ? { isQuiet: true } : await untilQuiet(page, since, withinMs)),
    ...page.responses.takeSent(),
    hasAnswered: activity.reaction?.hasAnswered,
    refusal: refusalSince(page, since),
  }
}
