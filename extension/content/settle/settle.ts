import type { PageAnswer, PageParams, Shortcut } from '../../../protocol/page-api.ts'
import type { Scope } from '../dom/scope.ts'
import type { ProbeLink } from '../link/probe-link.ts'
import type { Activity, Reaction } from './activity.ts'
import { nextFrame } from './next-frame.ts'
import type { Responses } from './responses.ts'

export type SettleContext = {
  readonly scope: Scope
  readonly probe: ProbeLink
  readonly activity: Activity
  readonly responses: Responses
}

const SHORT_TIMER_MS = 100

/** Hears from the probe what the page's input handlers have put off until later. */
export function watchDeferredWork({ probe, activity }: SettleContext): void {
  probe.on('timer', (detail) => {
    const [{ reaction }, delayMs] = [activity, Number(detail)]
    // A short timer is part of the page's answer.
    if (reaction && delayMs <= SHORT_TIMER_MS)
      reaction.timersDueAt = Math.max(reaction.timersDueAt, performance.now() + delayMs)
  })
  probe.on('frame', () => {
    // A handler that asks for a frame often asks for another from there, to run after the next paint.
    if (activity.reaction) activity.reaction.framesDue = 2
  })
}

/** Chrome draws straight after a click, which is sooner than the worker can ask. So that frame is watched from here. */
export function watchFrameAfterClick({ scope, activity }: SettleContext): void {
  const frame: Reaction['frameAfterClick'] = {}
  if (activity.reaction) activity.reaction.frameAfterClick = frame
  requestAnimationFrame(() => {
    const count = activity.reaction?.count
    scope.defer(() => {
      frame.countBefore = count
    })
  })
}

/** Whether the page has run its queued tasks, put nothing off, and reacted exactly `count` times. */
async function isDoneAt({ probe, activity }: SettleContext, count: number): Promise<boolean> {
  if (activity.reaction?.count !== count) return false
  await Promise.race([scheduler.postTask(() => {}, { priority: 'background' }), nextFrame()])
  const { reaction } = activity
  if (!probe.hasDeferredNothing() || reaction?.count !== count || activity.hasShortTransition(reaction.startedAt))
    return false
  reaction.until = 0
  return true
}

/** Whether the page has nothing left to do in the next frame but draw. */
async function mayTake(page: SettleContext, shortcut: Shortcut): Promise<boolean> {
  if (shortcut === 'unseen') return isDoneAt(page, 0)
  // The page must have answered the click at once, and been still since. One that has not answered may be about to.
  const { reaction, movedAt } = page.activity
  const count = reaction?.frameAfterClick?.countBefore
  return reaction !== undefined && !!count && movedAt < reaction.startedAt && isDoneAt(page, count)
}

/** Waits for the first frame in which nothing that the action set off has moved. False if `withinMs` ran out first. */
async function untilQuiet({ scope, activity }: SettleContext, withinMs: number, afterLoad: boolean): Promise<boolean> {
  const limit = performance.now() + withinMs
  // What moves on a page that has just loaded is its own animation, and is noted as such.
  if (afterLoad) activity.reaction = undefined
  const { reaction } = activity
  if (!reaction) {
    await nextFrame()
    return true
  }
  reaction.until = Infinity
  let isQuiet = false
  do {
    const before = reaction.count
    const timersAreDue = performance.now() >= reaction.timersDueAt
    await nextFrame()
    const framesAreOver = --reaction.framesDue <= 0
    isQuiet =
      timersAreDue && framesAreOver && reaction.count === before && !activity.hasShortTransition(reaction.startedAt)
  } while (!isQuiet && performance.now() < limit && !scope.signal.aborted)
  reaction.until = 0
  return isQuiet
}

export async function settle(page: SettleContext, params: PageParams<'settle'>): Promise<PageAnswer<'settle'>> {
  const { withinMs, afterLoad, ended = [], shortcut } = params
  if (ended.length > 0) await page.responses.untilHandedOver(ended)
  const isQuiet =
    (shortcut !== undefined && (await mayTake(page, shortcut))) || (await untilQuiet(page, withinMs, afterLoad))
  return { isQuiet, ...page.responses.takeSent() }
}
