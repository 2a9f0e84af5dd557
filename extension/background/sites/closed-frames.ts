import type { Point } from '../../../protocol/page-api.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { documentUnder, focusedIn, fromBystander, isOnShow } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'
import { admitDocument } from './approval.ts'

// Pixels, keys and the pointer do not stop at a frame's edge. These checks ask the page only if it has a closed frame.

/** The browser's error page in place of a frame holds nothing of the site. */
function isClosed(document: PageDocument): boolean {
  return document.bar !== undefined && !document.error?.startsWith('net::')
}

/** Admits every site that a capture would show. */
export async function admitAllOnShow(op: Operation, tab: Tab): Promise<void> {
  const outermost = (await tab.documents.all(op)).filter((one) => isClosed(one) && !tab.documents.parentOf(one)?.bar)
  const shown = await Promise.all(outermost.map((document) => fromBystander(op, isOnShow(op, tab, document))))
  // A frame that does not say where it is counts as shown.
  const closed = outermost.filter((document, index) => shown[index] !== false && !document.isGone)
  const first = closed.find(({ bar }) => bar?.why !== 'unapproved') ?? closed[0]
  if (!first) return
  if (!first.isTop)
    op.note(`A picture of this page shows a frame of ${first.bar?.site}. inspect reads the rest without it.`)
  await admitDocument(op, tab, first)
  await admitAllOnShow(op, tab)
}

export async function admitFocused(op: Operation, tab: Tab): Promise<void> {
  if (!tab.documents.known.some(isClosed)) return
  const top = await tab.documents.main(op)
  await admitDocument(op, tab, top.bar ? top : (await focusedIn(op, tab, top)).document)
}

/** `point` is in the tab's viewport. True if it had to wait, after which the aim is out of date. */
export async function admitUnder(op: Operation, tab: Tab, point: Point): Promise<boolean> {
  if (!tab.documents.known.some(isClosed)) return false
  const top = await tab.documents.main(op)
  return admitDocument(op, tab, top.bar ? top : await documentUnder(op, tab, top, point))
}
