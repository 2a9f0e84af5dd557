import type { Operation } from '../base/operation.ts'
import type { Tab } from '../tabs/tab.ts'

export const STILL_STARTING: string = 'it is still starting'
/** For the rest of the call, which asks the page nothing more. */
const MARGIN_MS = 400
/** A page that has neither answered us nor asked its server for this long is hung. */
const ALIVE_MS = 8_000

function isStarting(op: Operation, { documents: { top }, network }: Tab): boolean {
  if (!top || top.createdAt < op.startedAt || top.shownAt !== undefined) return false
  return top.script.silentMs < ALIVE_MS || network.requests.records.some(({ at }) => Date.now() - at < ALIVE_MS)
}

/**
 * Waits for `work`, which asks the page something. A heavy app that the call has just loaded may be too busy to answer
 * by the deadline. It has loaded all the same, so this gives undefined then, where any other page costs a TIMEOUT.
 */
export async function unlessStarting<Value>(op: Operation, tab: Tab, work: Promise<Value>): Promise<Value | undefined> {
  const done = work.then((value) => ({ value }))
  // A question to the user moves the deadline.
  do {
    const answer = await op.within(op.endsAt - MARGIN_MS - Date.now(), done)
    if (answer) return answer.value
  } while (op.endsAt - Date.now() > MARGIN_MS * 2)
  return isStarting(op, tab) ? undefined : work
}
