import { type Chooser, interceptChoosers } from '../browser/file-chooser.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { requireReceipt } from '../browser/receipts.ts'
import { ignoring, type Operation } from '../operation.ts'
import { allows } from '../policy.ts'
import { fromBystander } from '../reading/frames.ts'
import { admitDocument } from '../sites/approval.ts'
import { guardPopups } from '../sites/request-rules.ts'
import { requireDebugger } from '../tabs/entering.ts'
import type { Tab } from '../tabs/tab.ts'
import { showMarker } from './marker.ts'
import { editedField, endedInDownload } from './navigation.ts'
import { Reaction } from './reaction.ts'

export type Acting = { reaction: Reaction; choosers: Chooser[] }
type Options = {
  /** Documents that the input may reach as well. */
  others?: PageDocument[]
  /** Set if the work calls the document before it sends any input, which saves a trip. */
  beginsInPage?: boolean
}

/**
 * Runs `work` as the agent's input to a document, and waits for the page's reaction. Until the user's next input,
 * windows, downloads and the clipboard are guarded.
 */
export async function act(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  work: (acting: Acting) => Promise<void>,
  { others = [], beginsInPage = false }: Options = {},
): Promise<void> {
  await admitDocument(op, tab, document)
  await op.do(() => guardPopups(tab))
  // Even input that needs no debugger can open a dialog, and its outcome is drawn only in a tab that is awake.
  await requireDebugger(op, tab).catch(ignoring(op, 'DEBUGGER_UNAVAILABLE'))
  const stopRegaining = tab.debugger.on('Inspector.detached', ({ reason }) => {
    if (reason === 'target_closed') requireDebugger(op, tab).catch(() => {})
  })
  op.onEnd(stopRegaining)
  const blocks = {
    popups: !allows(tab.conversation, 'popups'),
    downloads: !allows(tab.conversation, 'downloads'),
    editedField: tab.wasEdited ? await editedField(op, tab) : undefined,
  }
  const { arrivals } = tab.documents
  const choosers: Chooser[] = []
  tab.driver = 'agent'
  tab.record.stays = true
  for (const reached of [document, ...others]) {
    if (op.isFirst('input', reached)) op.onEnd(() => void reached.tell('endInput', null))
  }
  // Not waited for: the debugger delivers it before any input, and holds it back while a navigation awaits its answer.
  interceptChoosers(op, tab.debugger, (chooser) => {
    choosers.push(chooser)
    tab.changed.beat()
  })
  document.callAhead(op, 'beginInput', blocks)
  await Promise.all([
    // The document's last answer tells of its service worker.
    beginsInPage && document.lastSaid?.op === op ? undefined : document.flush(op),
    ...others.map((other) => fromBystander(op, other.call(op, 'beginInput', blocks))),
  ])
  const reaction = new Reaction(op, tab, document.lastSaid?.workerOrigin)
  await work({ reaction, choosers })
  if (op.observes && document.isTop) reaction.looks.push({ method: 'observe', params: { selector: op.observes } })
  showMarker(op, tab, document)
  await reaction.settle(document)
  if (tab.documents.arrivals > arrivals && (await endedInDownload(op, tab)) && tab.expected.size > 0)
    await reaction.settle(document)
  reaction.stop()
  requireReceipt(document)
  if (choosers.length > 0) op.note('This opens a file chooser, which was kept shut. Use upload on the same element.')
}
