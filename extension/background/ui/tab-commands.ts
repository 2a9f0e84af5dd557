import { ToolError } from '../../../protocol/errors.ts'
import { isWebUrl, parseWebUrl } from '../../../protocol/urls.ts'
import type { Services } from '../context/tool-context.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'

async function select({ chromeId }: Tab): Promise<void> {
  const selected = await chrome.tabs.update(chromeId, { active: true })
  if (selected) await chrome.windows.update(selected.windowId, { focused: true })
}

/** Chrome's own way skips pages on which nobody clicked, so it is only for pages that we cannot enter. */
async function travel({ chromeId, documents: { top } }: Tab, direction: 'back' | 'forward'): Promise<void> {
  if (top && !top.error && isWebUrl(top.address.url)) return top.tell(direction, null)
  await (direction === 'back' ? chrome.tabs.goBack(chromeId) : chrome.tabs.goForward(chromeId)).catch(() => {
    throw new ToolError('NAVIGATION_FAILED', `There is no page to go ${direction} to.`)
  })
}

export const TAB_COMMANDS = {
  select,
  close: ({ chromeId }: Tab): Promise<void> => chrome.tabs.remove(chromeId),
  reload: ({ chromeId }: Tab): Promise<void> => chrome.tabs.reload(chromeId),
  back: (tab: Tab): Promise<void> => travel(tab, 'back'),
  forward: (tab: Tab): Promise<void> => travel(tab, 'forward'),
}

export async function newTab({ ownership }: Services, conversation: Conversation): Promise<Tab> {
  const tab = await ownership.openTab(conversation)
  tab.markUsed()
  tab.keep()
  await select(tab)
  return tab
}

/** Chrome's own box would search for these. Here they would load as the name of a machine. */
function isSearch(typed: string): boolean {
  const [name = ''] = typed.split(/[/?#]/, 1)
  return /\s/.test(name) || !/[.:]|^(localhost)?$/i.test(name)
}

export async function goTo(tab: Tab, address: string): Promise<void> {
  if (isSearch(address.trim()))
    throw new ToolError(
      'URL_REFUSED',
      'That is not an address, and this box does not search. Enter one such as example.com.',
    )
  const url = parseWebUrl(address)
  const pinnedTo = tab.record.preview?.origin
  if (pinnedTo && url.origin !== pinnedTo)
    throw new ToolError('URL_REFUSED', 'A preview stays on its own site. Use New tab for another.')
  tab.driver.handToUser()
  tab.gestures.emit({ gesture: { tool: 'open', args: { url: url.href } } })
  await chrome.tabs.update(tab.chromeId, { url: url.href })
}

export async function share({ ownership }: Services, conversation: Conversation, chromeId: number): Promise<Tab> {
  const live = await chrome.tabs.get(chromeId).catch(() => undefined)
  if (!live) throw new ToolError('TAB_CLOSED', 'That tab has been closed.')
  if (!isWebUrl(live.url ?? ''))
    throw new ToolError('URL_REFUSED', 'Only web pages can be shared. Chrome keeps extensions out of this one.')
  const tab = await ownership.giveTab(conversation, chromeId)
  tab.approveShared(live.url)
  conversation.update({ thisPage: tab.id })
  void tab.resume()
  return tab
}
