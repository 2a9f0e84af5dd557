import { PANEL_PAGE, QUOTE_KEY, type Quote } from '../../../protocol/panel-link.ts'
import { boundedSelection, type PageDeps, whyLeftOut } from './message-page.ts'

const MENUS: chrome.contextMenus.CreateProperties[] = [
  // Some browsers accept the side panel's calls and show nothing, so the button's menu offers the tab too.
  { id: 'open-in-tab', title: 'Open in a tab', contexts: ['action'] },
  { id: 'ask', title: 'Ask tabreins about this', contexts: ['selection'], documentUrlPatterns: ['*://*/*'] },
]

/** Without a side panel, the toolbar button opens the same page in a tab. */
async function openInTab(): Promise<void> {
  const url = chrome.runtime.getURL(PANEL_PAGE)
  const [open] = await chrome.tabs.query({ url })
  await (open?.id ? chrome.tabs.update(open.id, { active: true }) : chrome.tabs.create({ url }))
}

function askAbout(deps: PageDeps, clicked: chrome.contextMenus.OnClickData, tab: chrome.tabs.Tab): void {
  const { id: chromeId = 0, windowId } = tab
  // Chrome opens the panel only while it is handling the click, so nothing may be awaited before this.
  void (chrome.sidePanel?.open({ windowId }) ?? Promise.reject()).catch(openInTab)
  const { selectionText = '', pageUrl = '', frameUrl = pageUrl } = clicked
  // The panel tells the user of a page that is left out.
  if ([pageUrl, frameUrl].some((url) => whyLeftOut(deps, { chromeId, url }))) return
  const text = boundedSelection(deps.services, chromeId, selectionText)
  const quote: Quote = { version: 1, chromeId, url: tab.url ?? pageUrl, text }
  void chrome.storage.session.set({ [QUOTE_KEY]: quote })
}

/** The ways into the panel: the toolbar button, its menu, and the menu of selected text. */
export function offerMenus(deps: PageDeps): void {
  chrome.action.onClicked.addListener(openInTab)
  chrome.runtime.onInstalled.addListener(async () => {
    await chrome.contextMenus.removeAll()
    for (const menu of MENUS) chrome.contextMenus.create(menu)
  })
  chrome.contextMenus.onClicked.addListener((clicked, tab) =>
    clicked.menuItemId === 'ask' && tab ? askAbout(deps, clicked, tab) : openInTab(),
  )
  void chrome.sidePanel?.setPanelBehavior({ openPanelOnActionClick: true })
}
