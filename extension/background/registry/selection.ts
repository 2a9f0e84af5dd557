import { Emitter } from '../../../protocol/emitter.ts'

/** Chrome selects a tab when it opens a popup or asks about leaving. We keep enough history to take that back. */
export class Selection {
  /** Emits Chrome's ID of each tab that is selected. */
  readonly selected = new Emitter<number>()
  readonly #byWindow = new Map<number, { tabId: number; since: number; previous?: number }>()

  follow(): void {
    const byWindow = this.#byWindow
    chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
      byWindow.set(windowId, { tabId, since: Date.now(), previous: byWindow.get(windowId)?.tabId })
      this.selected.emit(tabId)
    })
    chrome.windows.onRemoved.addListener((windowId) => byWindow.delete(windowId))
    void chrome.tabs.query({ active: true }).then((selected) => {
      for (const { id, windowId } of selected)
        if (id && !byWindow.has(windowId)) byWindow.set(windowId, { tabId: id, since: 0 })
    })
  }

  includes(chromeId: number): boolean {
    return [...this.#byWindow.values()].some(({ tabId }) => tabId === chromeId)
  }

  /** If this tab took the selection after `since`, gives it back to the tab that had it. */
  async putBack(chromeId: number, since: number): Promise<void> {
    // The answer comes after any event about the selection that is already on its way.
    const live = await chrome.tabs.get(chromeId).catch(() => undefined)
    const selection = live && this.#byWindow.get(live.windowId)
    if (selection?.tabId !== chromeId || selection.since < since || selection.previous === undefined) return
    await chrome.tabs.update(selection.previous, { active: true }).catch(() => {})
  }
}
