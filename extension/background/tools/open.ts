import { ToolError } from '../../../protocol/errors.ts'
import type { TabKind } from '../../../protocol/result.ts'
import { type Arguments, preparedFor } from '../../../protocol/tools/index.ts'
import { parseServerUrl, parseWebUrl } from '../../../protocol/urls.ts'
import { load } from '../acting/navigation.ts'
import { reportOutcome } from '../acting/outcome.ts'
import { undiscarded } from '../acting/reviving.ts'
import type { Operation } from '../operation.ts'
import { admit } from '../sites/approval.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { enter } from '../tabs/entering.ts'
import { forgetClosed, openTab } from '../tabs/ownership.ts'
import type { Purpose } from '../tabs/records.ts'
import { tabNamed } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'

const KIND_NAMES: Record<TabKind, string> = { web: 'a web tab', file: 'a file preview', server: 'a server preview' }

/** A new tab in which nothing loaded is of no use to anyone. */
async function discardIfEmpty(op: Operation, tab: Tab): Promise<void> {
  const { top, isNavigating } = tab.documents
  if (
    op.facts.page ||
    (isNavigating && op.facts.settled === false) ||
    (top && !top.error && top.address.url !== 'about:blank')
  )
    return
  op.report({ tabId: undefined })
  forgetClosed(tab)
  await chrome.tabs.remove(tab.chromeId)
}

function requireSamePurpose({ id, record }: Tab, { kind, preview }: Purpose): void {
  if (record.kind === kind && record.preview?.origin === preview?.origin) return
  const pin = record.preview ? ` of ${record.preview.origin}` : ''
  throw new ToolError(
    'URL_REFUSED',
    `Tab ${id} is ${KIND_NAMES[record.kind]}${pin}, and stays one. Leave out tabId to open a new tab.`,
  )
}

async function openAs(
  op: Operation,
  conversation: Conversation,
  args: Omit<Arguments<'open'>, 'url'>,
  kind: TabKind,
  { href, origin }: URL,
): Promise<void> {
  const existing = args.tabId === undefined ? undefined : tabNamed(conversation, args.tabId)
  const purpose = { kind, preview: kind === 'web' ? undefined : { origin, files: {}, isChecked: false } }
  if (existing) requireSamePurpose(existing, purpose)
  existing?.occupy(op)
  await admit(op, { conversation, record: purpose }, href)
  op.throwIfOver()
  const tab = existing ? (await undiscarded(op, existing)).tab : await openTab(conversation, purpose)
  if (!existing) op.onEnd(() => discardIfEmpty(op, tab))
  await enter(op, tab, 'exit', args)
  await load(op, tab, href)
  await reportOutcome(op, tab, args.observe)
}

export async function open(op: Operation, conversation: Conversation, args: Arguments<'open'>): Promise<void> {
  await openAs(op, conversation, args, 'web', parseWebUrl(args.url))
}

export async function openServer(
  op: Operation,
  conversation: Conversation,
  args: Arguments<'open_server'>,
): Promise<void> {
  await openAs(op, conversation, args, 'server', parseServerUrl(args.url))
}

export async function openFile(op: Operation, conversation: Conversation, args: Arguments<'open_file'>): Promise<void> {
  const url = new URL(preparedFor('open_file', op.run.prepared).fileUrl)
  conversation.info.previewOrigin = url.origin
  await openAs(op, conversation, args, 'file', url)
}
