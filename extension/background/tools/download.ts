import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { siteOf } from '../../../protocol/site-list.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { isWebUrl, parseWebUrl, withoutCredentials } from '../../../protocol/urls.ts'
import { act } from '../actions/act.ts'
import { reportOutcome } from '../actions/outcome.ts'
import { aimAt, clickAt } from '../actions/pointer.ts'
import { findReady, type Named } from '../actions/target.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { fetchAddress } from '../downloading/addresses.ts'
import { watchResponses } from '../downloading/responses.ts'
import { admitInTab } from '../guards/sites.ts'
import { admitTransfer, downloadCheck } from '../guards/transfers.ts'
import { documentFor } from '../reading/frames.ts'

/** How long a page that has come to rest may still take to give a file. */
const LATE_FILE_MS = 1_500
/** Kept back from the deadline, to say what the page did instead. */
const READING_MS = 3_000

async function byAddress(context: ToolContext, args: Arguments<'download'>): Promise<void> {
  const document = await documentFor(context, args)
  const typed = args.url?.trim() ?? document.address.url
  const isRelative = /^(\.{0,2}\/|\?)/.test(typed)
  const whole = isRelative ? (URL.parse(typed, document.addresses.findLast(isWebUrl))?.href ?? typed) : typed
  const url = /^(blob|data):/.test(whole) ? whole : parseWebUrl(whole).href
  if (isWebUrl(url)) await admitInTab(context, url)
  const site = isWebUrl(url) ? siteOf(url) : document.site
  await admitTransfer(context, { kind: 'download', site, files: [withoutCredentials(url)] })
  await fetchAddress(context, document, { url, name: '' })
}

/** A click gives a file by a navigation, or by a window or download that the page script hands over. */
async function byClick(context: ToolContext, named: Named): Promise<void> {
  const { op, tab } = context
  const step = { gesture: 'click', doing: 'click' } as const
  const [{ document }, aim] = await findReady(context, named, { step, checks: [downloadCheck()] }, (target) =>
    aimAt(context, target.document, { slot: 'target' }),
  )
  const ended = Promise.withResolvers<unknown>()
  let hasBegun = false
  const claim = (): boolean => {
    const isFirst = !hasBegun
    hasBegun = true
    tab.changed.emit()
    return isFirst
  }
  const onEnd = (error?: unknown): void => {
    claim()
    ended.resolve(error)
  }
  watchResponses(context, { claim, onEnd, onOther: () => false })
  op.onEnd(
    tab.openings.caught.listen(({ document: source = document, ...address }) => {
      if (!source.block && claim()) fetchAddress(context, source, address).then(() => onEnd(), onEnd)
    }),
  )
  await act(context, document, () => clickAt(context, aim), { catchesFile: true })
  const isBusy = (): boolean => tab.documents.isNavigating || op.findings.settled === false
  const patienceMs = isBusy() ? Math.min(op.endsAt - READING_MS - Date.now(), LIMITS.collectMs) : LATE_FILE_MS
  if (!(await op.until(tab.changed, () => hasBegun, patienceMs))) {
    await reportOutcome(context, undefined)
    throw new ToolError(
      'NOT_FOUND',
      'The click gave no file. If it opened a menu or a dialog, use download on the control there.',
    )
  }
  op.report({ settled: undefined, pending: undefined, notes: undefined })
  const error = await op.do(() => ended.promise)
  if (error) throw error
}

export async function download(context: ToolContext, args: Arguments<'download'>): Promise<Output<'download'>> {
  const { op } = context
  const { selector, frameId } = args
  await (selector ? byClick(context, { selector, frameId }) : byAddress(context, args))
  const { isUnchecked, ...file } = await op.do(() => op.host.files.saveFile({}))
  if (isUnchecked) op.note('The server stated no length, so it is not certain that the file is complete.')
  return { file }
}
