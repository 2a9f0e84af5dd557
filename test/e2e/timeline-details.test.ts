import { browserTest, expect } from '../support/index.ts'
import { texts } from '../support/panel-checks.ts'

const test = browserTest({ fresh: true })

test("a step's details show what went into a plain field, and not the answer to a prompt", async ({
  open,
  site,
  user,
}) => {
  const tab = await open(`<input aria-label="Name" oninput="saw(prompt('Passphrase'))">`)
  await tab.ok('fill', { selector: 'input', value: 'Ada', dialog: 'accept', promptText: 'dummy-passphrase' })
  expect(await site.seen()).toEqual(['dummy-passphrase'])

  await user.select(tab.url)
  const panel = await user.openPanel()
  await panel.locator('::-p-text(Filled Name)').click()
  await expect.poll(texts(panel, '.details pre')).toEqual([expect.stringMatching(/value: Ada.*promptText: ••••/s)])
})
