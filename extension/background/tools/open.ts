import { ToolError } from '../../../protocol/errors.ts'
import type { TabKind } from '../../../protocol/result.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { preparedFor } from '../../../protocol/tools/index.ts'
import { parseServerUrl, parseWebUrl } from '../../../protocol/urls.ts'
import { enter } from '../actions/entering.ts'
import { load } from '../actions/navigation.ts'
import { reportOutcome, requirePage } from '../actions/outcome.ts'
import { undiscarded } from '../actions/reviving.ts'
import { followUserNavigation } from '../actions/user-navigation.ts'
import { confirmAddress } from '../consent/confirm.ts'
import { requireInertAddress } from '../consent/look-only.ts'
import type { CallContext, ToolContext } from '../context/tool-context.ts'
import { checkArrival } from '../flows/replay.ts'
import { admit } from '../guards/sites.ts'
import { barrierOf } from '../page/error-pages.ts'
import type { Purpose } from '../storage/records.ts'
import type { Tab } from '../tabs/tab.ts'

const KIND_NAMES: Record<TabKind, string> = { web: 'a web tab', file: 'a file preview', server: 'a server preview' }

/** A new tab in which nothing loaded is of no use to anyone, unless the user can get past what it shows. */
async function discardIfEmpty(context: ToolContext): Promise<void> {
  const { op, tab } = context
  const { top, isNavigating } = tab.documents
  if (
    op.findings.page ||
    barrierOf(top?.error) ||
    (isNavigating && op.findings.settled === false) ||
    (top && !top.error && top.address.url !== 'about:blank')
  )
    return
  op.report({ tabId: undefined })
  context.services.ownership.forgetClosed(tab)
  await chrome.tabs.remove(tab.chromeId)
}

function requireSamePurpose({ id, record }: Tab, { kind, preview }: Purpose): void {
  if (record.kind === kind && record.preview?.origin === preview?.origin) return
  const pin = record.preview ? ` of ${record.preview.origin}` : ''
  throw new ToolError(
    'URL_REFUSED',
    `Tab ${id} is ${KIND_NAMES[record.kind]}${pin}, and cannot change its kind. Leave out tabId to open a new tab.`,
  )
}

async function openAs(
  context: CallContext,
  args: Omit<Arguments<'open'>, 'url'>,
  kind: TabKind,
  { href, origin }: URL,
): Promise<void> {
  const { op, conversation, services } = context
  const existing = args.tabId === undefined ? undefined : services.registry.tabNamed(conversation, args.tabId)
  const purpose = { kind, preview: kind === 'web' ? undefined : { origin, files: {}, isChecked: false } }
  if (existing) requireSamePurpose(existing, purpose)
  existing?.driver.occupy(op)
  await admit(context, href, purpose.preview?.origin)
  requireInertAddress(context, href)
  await confirmAddress(context, href)
  op.throwIfOver()
  const tab = existing
    ? (await undiscarded(context, existing)).tab
    : await services.ownership.openTab(conversation, purpose)
  const inTab = { ...context, tab }
  if (!existing) op.onEnd(() => discardIfEmpty(inTab))
  await enter(inTab, 'exit', args)
  await followUserNavigation(inTab, false)
  await load(inTab, href)
  const { flowStep } = op.run
  if (!flowStep) return reportOutcome(inTab, args.observe)
  await requirePage(inTab)
  await checkArrival(inTab, flowStep, href, args)
}

export async function open(context: CallContext, args: Arguments<'open'>): Promise<void> {
  await openAs(context, args, 'web', parseWebUrl(args.url))
}

export async function openServer(context: CallContext, args: Arguments<'open_server'>): Promise<void> {
  await openAs(context, args, 'server', parseServerUrl(args.url))
}

export async function openFile(context: CallContext, args: Arguments<'open_file'>): Promise<void> {
  const url = new URL(preparedFor('open_file', context.op.run.prepared).fileUrl)
  context.conversation.updateInfo({ previewOrigin: url.origin })
  await openAs(context, args, 'file', url)
}
