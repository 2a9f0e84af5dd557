import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { admitDocument } from './sites.ts'

/** What an action is about to work on. Keys that go wherever the focus is have no `element`. */
export type Found = { document: PageDocument; element?: { role: string; name: string } }

/** Lets an action go on, or throws. True if it had to wait for the user. */
export type Check = (context: ToolContext, found: Found) => Promise<boolean>

const EVERY_ACTION: Check[] = [(context, { document }) => admitDocument(context, document)]

/**
 * The one gate between finding something and acting on it. While the user thinks, the page goes on. So after any wait,
 * `find` runs again, and what it finds then has to pass too.
 */
export async function passGate<Target extends Found>(
  context: ToolContext,
  find: () => Promise<Target>,
  checks: Check[] = [],
): Promise<Target> {
  const found = await find()
  for (const check of [...EVERY_ACTION, ...checks]) {
    if (await check(context, found)) return passGate(context, find, checks)
  }
  return found
}
