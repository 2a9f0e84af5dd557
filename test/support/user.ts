import type { Browser, Page } from 'puppeteer-core'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import { type Chromium, EXTENSION_ORIGIN } from './chromium.ts'
import { until } from './until.ts'

/** The person at the browser. They know a tab by its address, never by an agent's tab ID. */
export class User {
  /** Set by a script and by the panel, either of which can leave something in the worker or the host. */
  hasReachedExtension = false
  readonly #chromium: Chromium
  readonly #connections: Browser[] = []

  constructor(chromium: Chromium) {
    this.#chromium = chromium
  }

  /** Runs a function with `chrome.*`, for whatever has no method here. */
  evaluate<T>(work: (...args: never[]) => T, ...args: unknown[]) {
    this.hasReachedExtension = true
    return this.#chromium.inWorker(work, ...args)
  }

  tabs(): Promise<chrome.tabs.Tab[]> {
    return this.#chromium.inWorker(() => chrome.tabs.query({}))
  }

  async urls() {
    return (await this.tabs()).map((tab) => tab.url)
  }

  groups(): Promise<chrome.tabGroups.TabGroup[]> {
    return this.#chromium.inWorker(() => chrome.tabGroups.query({}))
  }

  /** Chrome's record of the tab at `url`, once there is one. */
  tab(url: string) {
    return until(`a tab at ${url}`, async () => (await this.tabs()).find((tab) => tab.url === url))
  }

  async selectedUrl() {
    return (await this.tabs()).find((tab) => tab.active)?.url
  }

  /** Opens a tab of the user's own, in front, and waits for it to load. */
  async open(url: string) {
    const { id } = await this.#chromium.inWorker((url) => chrome.tabs.create({ url }), url)
    return until(`${url} to load`, async () =>
      (await this.tabs()).find((tab) => tab.id === id && tab.status === 'complete'),
    )
  }

  async select(url: string) {
    await this.#chromium.inWorker((id) => chrome.tabs.update(id, { active: true }), (await this.tab(url)).id)
  }

  async close(url: string) {
    await this.#chromium.inWorker((id) => chrome.tabs.remove(id), (await this.tab(url)).id)
  }

  async discard(url: string) {
    await this.#chromium.inWorker((id) => chrome.tabs.discard(id), (await this.tab(url)).id)
  }

  /** Drags the tab at `url` into the group that holds the tab at `besideUrl`. */
  async dragIntoGroup(url: string, besideUrl: string) {
    const [{ id }, { groupId }] = [await this.tab(url), await this.tab(besideUrl)]
    await this.#chromium.inWorker((tabIds, groupId) => chrome.tabs.group({ tabIds, groupId }), id, groupId)
  }

  async dragOutOfGroup(url: string) {
    await this.#chromium.inWorker((id) => chrome.tabs.ungroup(id), (await this.tab(url)).id)
  }

  async crash(url: string) {
    await this.#chromium.crash((await this.#target(url)).id)
  }

  /** Whether any debugger is attached to the tab. `page` attaches one too. */
  async isDebugged(url: string) {
    return (await this.#target(url)).attached
  }

  /** The tab as a Puppeteer page, for real input. Only this attaches Puppeteer to a tab. `select` it before clicking. */
  async page(url: string): Promise<Page> {
    this.hasReachedExtension ||= url.startsWith(EXTENSION_ORIGIN)
    return this.#connect((await this.#target(url)).id)
  }

  /** Clicks the toolbar button, and gives the real side panel as a Puppeteer page. */
  async openPanel(): Promise<Page> {
    this.hasReachedExtension = true
    const { cdp } = this.#chromium
    const url = await this.selectedUrl()
    const { targetInfos } = await cdp.send('Target.getTargets', { filter: [{ type: 'tab' }] })
    const { targetId } = targetInfos.find((target) => target.url === url)
    await until('the toolbar button to be set up', () =>
      this.#chromium.inWorker(async () => (await chrome.sidePanel.getPanelBehavior()).openPanelOnActionClick),
    )
    await cdp.send('Extensions.triggerAction', { id: EXTENSION_ID, targetId })
    const panel = await until('the side panel', async () =>
      (await this.#chromium.targets()).find((target) => target.url.startsWith(`${EXTENSION_ORIGIN}/sidepanel/`)),
    )
    const page = await this.#connect(panel.targetId)
    // Without a GPU, the spinner of a running step is drawn in software sixty times a second.
    await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }])
    return page
  }

  /** Leaves the browser with one blank tab. */
  async tidyUp() {
    await this.closeTabs(await this.#untouchedTab())
    // A discarded tab has no target.
    await this.#chromium.inWorker(async () =>
      chrome.tabs.remove((await chrome.tabs.query({ active: false })).map((tab) => tab.id)),
    )
  }

  /** Closes all but `kept`, or a new blank tab. Closing by target asks no page, so hung ones close too. */
  async closeTabs(kept?: string) {
    for (const connection of this.#connections.splice(0)) await connection.disconnect()
    const { cdp } = this.#chromium
    const pages = async () => (await this.#chromium.targets()).filter(({ type }) => type === 'page')
    const blank = kept ?? (await cdp.send('Target.createTarget', { url: 'about:blank' })).targetId
    await until('every tab to close', async () => {
      const left = (await pages()).filter(({ targetId }) => targetId !== blank)
      await Promise.allSettled(left.map(({ targetId }) => cdp.send('Target.closeTarget', { targetId })))
      return left.length === 0
    })
  }

  /** A new tab costs as much as a short test does, so the blank one stays if it is still the first and in no group. */
  #untouchedTab() {
    return this.#chromium.inWorker(async () => {
      const [first] = await chrome.tabs.query({ index: 0 })
      if (first?.url !== 'about:blank' || first.pendingUrl || first.groupId !== -1 || !first.active) return undefined
      return (await chrome.debugger.getTargets()).find(({ tabId, attached }) => tabId === first.id && !attached)?.id
    })
  }

  async #target(url: string): Promise<chrome.debugger.TargetInfo> {
    const { id } = await this.tab(url)
    return this.#chromium.inWorker(
      async (id) => (await chrome.debugger.getTargets()).find((target) => target.tabId === id),
      id,
    )
  }

  async #connect(targetId: string) {
    const { browser, page } = await this.#chromium.connectTo(targetId)
    this.#connections.push(browser)
    return page
  }
}
