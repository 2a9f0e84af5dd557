import { ignoring } from '../base/operation.ts'
import { type Chooser, interceptChoosers } from '../cdp/file-chooser.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitDocument } from '../guards/sites.ts'
import { bestEffort } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { showMarker } from '../reading/marker.ts'
import { editedField } from '../tabs/user-edits.ts'
import { blockedIn, endInputWith } from './input-guards.ts'
import { endedInDownload } from './navigation.ts'
import { Reaction } from './reaction.ts'
import { describeWrites } from './writes.ts'

export type Acting = { reaction: Reaction; choosers: Chooser[] }
type ActOptions = {
  /** Documents that the input may reach as well. */
  others?: PageDocument[]
  /** Set if the work calls the document before it sends any input, which saves a trip. */
  beginsInPage?: boolean
  /** Where to show the user that the agent acted. By default on its target, or else on the focus. */
  marks?: 'pointer'
  /** The input is a part of reading, and no reason to keep the tab when the conversation ends. */
  onlyReads?: boolean
  /** The work has files for the chooser that it opens. */
  fillsChooser?: boolean
  /** The work takes the file that its input gives. */
  catchesFile?: boolean
}

/**
 * Runs `work` as the agent's input to a document, and waits for the page's reaction. Until the user's next input,
 * windows, downloads and the clipboard are guarded.
 */
export async function act(
  context: ToolContext,
  document: PageDocument,
  work: (acting: Acting) => Promise<void>,
  { others = [], beginsInPage = false, marks, onlyReads, fillsChooser, catchesFile }: ActOptions = {},
): Promise<void> {
  const { op, tab } = context
  await admitDocument(context, document)
  tab.driver.handToAgent()
  tab.writeGuard.refresh()
  await op.do(() => context.services.requestRules.guardPopups(tab))
  // Even input that needs no debugger can open a dialog, and its outcome is drawn only in a tab that is awake.
  await tab.attachment.require(op).catch(ignoring(op, 'DEBUGGER_UNAVAILABLE'))
  const stopRegaining = tab.debugger.on('Inspector.detached', ({ reason }) => {
    if (reason === 'target_closed') tab.attachment.require(op).catch(() => {})
  })
  op.onEnd(stopRegaining)
  const blocks = {
    ...blockedIn(tab),
    editedField: tab.wasEdited ? await editedField(op, tab) : undefined,
    fillsChooser,
    catchesFile,
  }
  const { arrivals } = tab.documents
  const choosers: Chooser[] = []
  if (!onlyReads) tab.keep()
  for (const reached of [document, ...others]) endInputWith(op, reached)
  // Not waited for: the debugger delivers it before any input, and holds it back while a navigation awaits its answer.
  interceptChoosers(op, tab.debugger, (chooser) => {
    choosers.push(chooser)
    tab.changed.emit()
  })
  document.callAhead(op, 'beginInput', blocks)
  await Promise.all([
    // `Reaction` needs an answer from this call, to know whether a service worker makes the page's requests.
    beginsInPage && document.lastSaid?.opId === op.id ? undefined : document.flush(op),
    ...others.map((other) => bestEffort(op, other.call(op, 'beginInput', blocks))),
  ])
  const reaction = new Reaction(context, document.lastSaid?.workerOrigin)
  context.resumeInput = async () => {
    tab.driver.handToAgent()
    await op.do(() => context.services.requestRules.guardPopups(tab))
    await Promise.all([document, ...others].map((reached) => bestEffort(op, reached.call(op, 'resumeInput', blocks))))
  }
  await work({ reaction, choosers })
  op.trace.wasDelivered = true
  context.resumeInput = undefined
  if (context.observes && document.isTop)
    reaction.prefetch.push({ method: 'observe', params: { selector: context.observes } })
  showMarker(context, document, marks ?? (op.findings.target ? 'target' : 'focus'))
  await reaction.settle(document)
  if (tab.documents.arrivals > arrivals && (await endedInDownload(context)) && tab.openings.isBusy)
    await reaction.settle(document)
  reaction.stop()
  tab.receipts.require(document)
  const note = reaction.hasNavigated ? undefined : describeWrites(context, reaction.writes)
  if (note && !reaction.hasAnswered) op.note(note)
  else if (note) tab.requests.unnoted = { opId: op.id, note }
  if (choosers.length > 0) op.note('This opens a file chooser, which was blocked. Use upload on the same element.')
}
