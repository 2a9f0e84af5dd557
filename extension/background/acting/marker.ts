import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { isSelected } from '../tabs/selection.ts'
import type { Tab } from '../tabs/tab.ts'

const MARKER_MS = 900

const markedAt = new WeakMap<PageDocument, number>()

/** Shows where the agent has acted, if the user can see the tab. */
export function showMarker(op: Operation, tab: Tab, document: PageDocument): void {
  if (!isSelected(tab.chromeId) || (op.facts.scrolled && !op.facts.target)) return
  const on = op.facts.target ? 'target' : op.run.tool === 'point' ? 'pointer' : 'focus'
  markedAt.set(document, Date.now())
  if (!document.bar) void document.tell('mark', { on, forMs: MARKER_MS })
}

/** The documents of a tab in which a marker may still be showing. A busy page starts its marker late. */
export function markedDocuments(tab: Tab): PageDocument[] {
  return tab.documents.known.filter((document) => Date.now() - (markedAt.get(document) ?? 0) < MARKER_MS * 20)
}
