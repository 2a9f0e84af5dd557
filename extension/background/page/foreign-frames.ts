import type { Operation } from '../base/operation.ts'
import type { Documents } from './documents.ts'
import { bestEffort, frameKeyOf } from './frame-tree.ts'
import type { PageDocument } from './page-document.ts'

/** The keys of all the frames that are the page's own, or undefined if one of them cannot be told from a stranger. */
async function ownKeysIn(op: Operation, documents: Documents, parent: PageDocument): Promise<number[] | undefined> {
  const loads = [...documents.pending.values()]
  if (loads.some((load) => load.parentDocumentId === parent.address.documentId)) return undefined
  const children = documents.childrenOf(parent)
  const keys = await Promise.all(children.map((child) => bestEffort(op, frameKeyOf(op, parent, child))))
  return keys.every((key) => key !== undefined) ? keys : undefined
}

/**
 * Removes other extensions' frames, and says whether there were any. Those that name their extension go first. Failing
 * that, Chrome lists the page's own frames and no others, which gives away one whose address was set from script.
 */
export async function removeForeignFrames(op: Operation, documents: Documents): Promise<boolean> {
  for (const byElimination of [false, true]) {
    const removals = (await documents.all(op)).map(async (document) => {
      const ownKeys = byElimination ? await ownKeysIn(op, documents, document) : undefined
      return bestEffort(op, document.call(op, 'removeForeignFrames', { ownKeys }))
    })
    if ((await Promise.allSettled(removals)).some((removal) => removal.status === 'fulfilled' && removal.value))
      return true
  }
  return false
}
