import { browserTest } from './index.ts'
import { Model } from './model.ts'
import { Panel } from './panel.ts'

export const KEY = 'sk-test-4f9d2c81b7'

/** An answer that calls one tool on "this page". */
export const onThisPage =
  (tool, args = {}) =>
  ({ thisPage }) => ({ calls: [[tool, { tabId: thisPage, ...args }]] })

export class Chat extends Panel {
  send(text: string) {
    return this.enter('Message', text)
  }

  /** Waits for the turn that shows `text` to be over. */
  async ends(text: string) {
    await this.shows(text)
    await this.page.waitForSelector('::-p-aria([name="Retry"][role="button"])')
  }

  async useProject(folder: string) {
    await this.enter('Project', folder)
    await this.page.waitForSelector(`[data-project=${JSON.stringify(folder)}]`)
  }

  draft = () => this.page.$eval('textarea', (box) => box.value)
  agent = () => this.page.$eval('[aria-label=Agent] option:checked', (option) => option.textContent)
  chips = () =>
    this.page.$$eval('.chip', (all) =>
      all.map((chip) => [...chip.querySelectorAll('b, span')].map((part) => part.textContent).join(' ')),
    )
}

/** Tests with a scripted `model` as the one agent. `chatAt` opens a page of the user's, and a new chat beside it. */
export function chatTest() {
  return browserTest({ fresh: true }).extend({
    model: [
      async ({ home }, use) => {
        const model = await Model.start()
        await home.writeConfig({ agents: { scripted: model.settings({ apiKey: KEY }) } })
        await use(model)
        await model.close()
      },
      { auto: true },
    ],
    chatAt: async ({ user }, use) => {
      let chat: Chat | undefined
      await use(async (url) => {
        if (url) await user.open(url)
        chat = new Chat(await user.openPanel())
        await chat.shows('Connected')
        await chat.press('New conversation')
        await chat.shows('Say what to do')
        return chat
      })
      if (chat && !chat.page.isClosed()) await chat.page.close()
    },
  })
}
