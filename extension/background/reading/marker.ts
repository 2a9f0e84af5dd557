import type { PageParams } from '../../../protocol/page-api.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Tab } from '../tabs/tab.ts'

const MARKER_MS = 900

/** Shows where the agent has acted, if the user can see the tab. */
export function showMarker({ tab, services }: ToolContext, document: PageDocument, on: PageParams<'mark'>['on']): void {
  if (!services.selection.includes(tab.chromeId)) return
  document.markedAt = Date.now()
  if (!document.block) void document.tell('mark', { on, forMs: MARKER_MS })
}

/** The documents of a tab in which a marker may still be showing. A busy page starts its marker late. */
export function markedDocuments(tab: Tab): PageDocument[] {
  return tab.documents.known.filter((document) => Date.now() - document.markedAt < MARKER_MS * 20)
}
