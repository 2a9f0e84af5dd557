// Chrome selects a tab when it opens a popup or asks about leaving. We keep enough history to take that back.

type Selection = { tabId: number; since: number; previous?: number }

const byWindow = new Map<number, Selection>()

export function isSelected(chromeId: number): boolean {
  return [...byWindow.values()].some(({ tabId }) => tabId === chromeId)
}

export function followSelection(onSelected: (chromeId: number) => void): void {
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
    byWindow.set(windowId, { tabId, since: Date.now(), previous: byWindow.get(windowId)?.tabId })
    onSelected(tabId)
  })
  chrome.windows.onRemoved.addListener((windowId) => byWindow.delete(windowId))
  void chrome.tabs.query({ active: true }).then((selected) => {
    for (const { id, windowId } of selected)
      if (id && !byWindow.has(windowId)) byWindow.set(windowId, { tabId: id, since: 0 })
  })
}

/** If this tab took the selection after `since`, gives it back to the tab that had it. */
export async function putSelectionBack(chromeId: number, since: number): Promise<void> {
  // The answer comes after any event about the selection that is already on its way.
  const live = await chrome.tabs.get(chromeId).catch(() => undefined)
  const selection = live && byWindow.get(live.windowId)
  if (selection?.tabId !== chromeId || selection.since < since || selection.previous === undefined) return
  await chrome.tabs.update(selection.previous, { active: true }).catch(() => {})
}
