import type { PageContext } from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { Redactor } from '../../../protocol/redact.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { Services } from '../context/tool-context.ts'
import { selectedTextIn } from '../page/selected-text.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import { explainBlock, SiteAccess } from '../policy/site-access.ts'
import { bounded } from '../registry/listing.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { share } from './tab-commands.ts'

// What a chat message takes along from the tab that the user is viewing.

export type PageDeps = { services: Services; policy: PolicyStore }
type Place = { chromeId: number; url: string }

/** Why nothing of this address may reach the chat's agent. A site that only lacks approval gets that by the message. */
export function whyLeftOut(
  { services, policy }: PageDeps,
  { chromeId, url }: Place,
  chat?: Conversation,
): string | undefined {
  const owned = chat && services.registry.tabsOf(chat).find((tab) => tab.chromeId === chromeId)
  const access = owned ?? chat?.access ?? new SiteAccess(policy, { get: () => [], set: () => {} })
  const block = access.blockFor(url)
  return block && block.why !== 'unapproved' ? explainBlock(block) : undefined
}

/** Within its limit, and with the secrets masked that any conversation has put into this tab. */
export function boundedSelection({ registry }: Services, chromeId: number, text: string): string {
  const redactor = registry.tabAt(chromeId)?.conversation.redactor ?? new Redactor()
  const masked = redactor.redact(text)
  if (masked.length <= LIMITS.selectionChars) return masked
  return `${redactor.cut(masked, LIMITS.selectionChars)}… (the selection goes on)`
}

export async function previewPage(
  deps: PageDeps,
  chromeId: number,
  chat: Conversation | undefined,
): Promise<{ blockedBy?: string; selection?: string }> {
  const { url = '' } = await chrome.tabs.get(chromeId)
  const blockedBy = whyLeftOut(deps, { chromeId, url }, chat)
  if (blockedBy || !isWebUrl(url)) return { blockedBy }
  const text = await selectedTextIn(chromeId, (url) => !whyLeftOut(deps, { chromeId, url }, chat))
  return { selection: boundedSelection(deps.services, chromeId, text) || undefined }
}

/** Shares the tab, if it shows a web page that the agent may see. */
export async function shareViewed(
  deps: PageDeps,
  chat: Conversation,
  chromeId: number,
): Promise<PageContext | undefined> {
  const { url = '', title } = await chrome.tabs.get(chromeId).catch(() => {
    throw new ToolError('TAB_CLOSED', 'The page that you were viewing has been closed, so nothing was sent.')
  })
  if (!isWebUrl(url) || whyLeftOut(deps, { chromeId, url }, chat)) return undefined
  const { id: tabId } = await share(deps.services, chat, chromeId)
  return { tabId, ...bounded(chat, { url, title }) }
}
