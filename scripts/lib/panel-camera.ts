import { setTimeout as delay } from 'node:timers/promises'
import type { CDPSession } from 'puppeteer-core'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import { PANEL_PAGE } from '../../protocol/panel-link.ts'

const POLL_MS = 100
const POLLS = 200

async function waitFor<T>(what: string, probe: () => Promise<T | undefined>): Promise<T> {
  for (let poll = 0; poll < POLLS; poll++) {
    const found = await probe()
    if (found) return found
    await delay(POLL_MS)
  }
  throw new Error(`Gave up waiting for ${what}.`)
}

/** The real side panel, to press its buttons and take its picture. */
export class PanelCamera {
  readonly #panel: CDPSession

  constructor(panel: CDPSession) {
    this.#panel = panel
  }

  /** Clicks the toolbar button. `browser` is a session on the browser itself. */
  static async open(browser: CDPSession): Promise<PanelCamera> {
    const [tab] = (await browser.send('Target.getTargets', { filter: [{ type: 'tab' }] })).targetInfos
    await browser.send('Extensions.triggerAction', { id: EXTENSION_ID, targetId: tab?.targetId ?? '' })
    const panel = await waitFor('the side panel', async () => {
      const target = (await browser.send('Target.getTargets')).targetInfos.find(({ url }) => url.endsWith(PANEL_PAGE))
      return target && browser.connection()?.createSession(target)
    })
    return new PanelCamera(panel)
  }

  /** Presses the first button whose name starts with `name`, once there is one that is not off. */
  press(name: string): Promise<void> {
    const isNamed = `(button) => button.matches(':enabled:not([aria-disabled=true])') && (button.ariaLabel ?? button.textContent).startsWith(${JSON.stringify(name)})`
    return this.#until(`([...document.querySelectorAll('button')].find(${isNamed}).click(), true)`)
  }

  untilShown(selector: string): Promise<void> {
    return this.#until(`document.querySelector(${JSON.stringify(selector)}) !== null`)
  }

  /** A PNG data URL. */
  async shoot(width: number, height: number, scheme: 'light' | 'dark', deviceScaleFactor: number = 2): Promise<string> {
    await this.#panel.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor, mobile: false })
    await this.#panel.send('Emulation.setEmulatedMedia', {
      features: [{ name: 'prefers-color-scheme', value: scheme }],
    })
    return `data:image/png;base64,${(await this.#panel.send('Page.captureScreenshot')).data}`
  }

  async replaceWith(html: string): Promise<void> {
    await this.#until(`document.documentElement.innerHTML = ${JSON.stringify(html)}`)
    await this.#until('[...document.images].every((image) => image.complete)')
  }

  async #until(expression: string): Promise<void> {
    await waitFor(expression, async () => (await this.#panel.send('Runtime.evaluate', { expression })).result.value)
  }
}
