import type { Point } from '../../../protocol/page-api.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { bestEffort, documentUnder, focusedIn, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { admitDocument } from './sites.ts'

// A capture, a key or the pointer can reach a frame that the call did not name. These checks admit that frame's site
// first. They ask the page only if it has a blocked frame.

/** The browser's error page in place of a frame holds nothing of the site. */
function isBlocked(document: PageDocument): boolean {
  return document.block !== undefined && !document.error?.startsWith('net::')
}

/** Admits every site that a capture would show. */
export async function admitAllOnShow(context: ToolContext): Promise<void> {
  const { op, tab } = context
  const outermost = (await tab.documents.all(op)).filter((one) => isBlocked(one) && !one.parent?.block)
  const shown = await Promise.all(outermost.map((document) => bestEffort(op, isOnShow(op, document))))
  // A frame that does not say where it is counts as shown.
  const blocked = outermost.filter((document, index) => shown[index] !== false && !document.isGone)
  const first = blocked.find(({ block }) => block?.why !== 'unapproved') ?? blocked[0]
  if (!first) return
  if (!first.isTop)
    op.note(`A picture of this page shows a frame of ${first.block?.site}. inspect reads the rest without it.`)
  await admitDocument(context, first)
  await admitAllOnShow(context)
}

export async function admitFocused(context: ToolContext): Promise<void> {
  const { op, tab } = context
  if (!tab.documents.known.some(isBlocked)) return
  const top = await tab.documents.main(op)
  await admitDocument(context, top.block ? top : (await focusedIn(op, tab.documents, top)).document)
}

/** `point` is in the tab's viewport. True if it had to wait, after which the aim is out of date. */
export async function admitUnder(context: ToolContext, point: Point): Promise<boolean> {
  const { op, tab } = context
  if (!tab.documents.known.some(isBlocked)) return false
  const top = await tab.documents.main(op)
  return admitDocument(context, top.block ? top : (await documentUnder(op, tab.documents, top, point)).document)
}
