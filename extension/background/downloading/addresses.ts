import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { enter } from '../actions/entering.ts'
import { navigateTo } from '../cdp/page-commands.ts'
import { confirmAddress } from '../consent/confirm.ts'
import { requireInertAddress } from '../consent/look-only.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitInTab } from '../guards/sites.ts'
import type { PageDocument } from '../page/page-document.ts'
import { heldPieces, sendToHost } from '../page/page-files.ts'
import { watchResponses } from './responses.ts'

/** Without `url` it is the file that the page has put by. `name` is what the page calls it. */
export type FileAddress = { url?: string; name: string }

/** A blob or data address, which only its own document can read. */
async function fetchInPage({ op }: ToolContext, document: PageDocument, { url, name }: FileAddress): Promise<void> {
  const held = await document.call(op, 'holdFile', { url, mostBytes: LIMITS.downloadBytes })
  if (!held)
    throw new ToolError(
      'NAVIGATION_FAILED',
      'The page no longer has that file. Use download on the control that creates it.',
    )
  const file = { name, isNameGuessed: !name, mimeType: held.type.replace(/;.*/, ''), size: held.size }
  await op.do(() => op.host.files.expectFile({ file }))
  await sendToHost(op, heldPieces(op, document))
}

/** A navigation gets the same cookies as the user's own would. In a tab of its own it leaves the page undisturbed. */
async function fetchInNewTab(context: ToolContext, document: PageDocument, url: string, name: string): Promise<void> {
  const { op, conversation, services } = context
  await admitInTab(context, url)
  requireInertAddress(context, url)
  await confirmAddress(context, url)
  op.throwIfOver()
  const tab = await services.ownership.openTab(conversation)
  op.onEnd(() => {
    services.ownership.forgetClosed(tab)
    return chrome.tabs.remove(tab.chromeId)
  })
  const inNewTab = { ...context, tab }
  await enter(inNewTab, 'input').finally(() => op.report({ tabId: context.tab.id }))
  await op.do(() => services.requestRules.inPlace())
  const { promise: taken, resolve, reject } = Promise.withResolvers<void>()
  const refuse = (why: string): true => {
    reject(new ToolError('NAVIGATION_FAILED', `That address gave no file. ${why}`))
    return true
  }
  watchResponses(inNewTab, {
    name,
    claim: () => true,
    onEnd: (error) => (error ? reject(error) : resolve()),
    onOther: refuse,
  })
  op.markDispatched()
  navigateTo(tab.debugger, url, document.addresses.findLast(isWebUrl)).then(
    ({ errorText }) => refuse(`The request failed (${errorText}).`),
    reject,
  )
  await op.do(() => taken)
}

/** Sends the host the file at an address, as this document would get it. */
export function fetchAddress(context: ToolContext, document: PageDocument, { url, name }: FileAddress): Promise<void> {
  return url && isWebUrl(url)
    ? fetchInNewTab(context, document, url, name)
    : fetchInPage(context, document, { url, name })
}
