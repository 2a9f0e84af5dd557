import type { Page } from 'puppeteer-core'
import { until } from './until.ts'

/** The side panel as a person uses it: by the names of its controls. */
export class Panel {
  readonly page: Page

  constructor(page: Page) {
    this.page = page
  }

  #named(role: string, name: string) {
    return this.page.locator(`::-p-aria([name=${JSON.stringify(name)}][role="${role}"])`).setTimeout(10_000)
  }

  press(name: string, role = 'button') {
    return this.#named(role, name).click()
  }

  /** Replaces a text box's content, and presses Enter. */
  async enter(name: string, text: string) {
    await this.#named('textbox', name).click({ count: 3 })
    await this.page.keyboard.sendCharacter(text)
    await this.page.keyboard.press('Enter')
  }

  text(): Promise<string> {
    return this.page.evaluate('document.body.innerText')
  }

  /** The words of the timeline's steps. */
  steps(): Promise<string[]> {
    return this.page.$$eval('[aria-label=Timeline] .words', (all) => all.map((one) => one.textContent))
  }

  shows(text: string) {
    return until(`the panel to show ${text}`, async () => (await this.text()).includes(text))
  }
}
