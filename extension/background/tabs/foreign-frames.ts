import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { fromBystander, keyOf } from '../reading/frames.ts'
import type { Tab } from './tab.ts'

/** The keys of all the frames that are the page's own, or undefined if one of them cannot be told from a stranger. */
async function ownKeysIn(op: Operation, { documents }: Tab, parent: PageDocument): Promise<number[] | undefined> {
  const loads = [...documents.pending.values()]
  if (loads.some((load) => load.parentDocumentId === parent.address.documentId)) return undefined
  const children = documents.known.filter((document) => documents.parentOf(document) === parent)
  const keys = await Promise.all(children.map((child) => fromBystander(op, keyOf(op, parent, child))))
  return keys.every((key) => key !== undefined) ? keys : undefined
}

/**
 * Removes other extensions' frames, and says whether there were any. Those that name their extension go first. Failing
 * that, Chrome lists the page's own frames and no others, which gives away one whose address was set from script.
 */
export async function removeForeignFrames(op: Operation, tab: Tab): Promise<boolean> {
  for (const byElimination of [false, true]) {
    const removals = (await tab.documents.all(op)).map(async (document) => {
      const ownKeys = byElimination ? await ownKeysIn(op, tab, document) : undefined
      return fromBystander(op, document.call(op, 'removeForeignFrames', { ownKeys }))
    })
    if ((await Promise.allSettled(removals)).some((removal) => removal.status === 'fulfilled' && removal.value))
      return true
  }
  return false
}
