import { join } from 'node:path'
import { onTestFinished, test as plainTest } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import { startBuggyShop } from '../support/buggy-shop.ts'
import { Chat, onThisPage } from '../support/chat.ts'
import { blocksOf, expectShown, followGuide, startSampleShop } from '../support/guide.ts'
import { browserTest, expect, Home } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { Panel } from '../support/panel.ts'
import { ATTENDED, TEST_NAMES } from '../support/sites.ts'
import { startSshd } from '../support/sshd.ts'

const flags = [TEST_NAMES, ATTENDED]
const test = browserTest({ flags })
const panelTest = browserTest({ flags, fresh: true })

plainTest('a page that shows other output than the command gives is caught', () => {
  const compare = (shown: string) => () => expectShown(shown, 'tab t7xyz\nok in 31 ms\nt7xyz is done\n', 'A command')
  expect(compare('tab t1abc\nok in 5 ms\nt1abc is done')()).toEqual([['t1abc', 't7xyz']])
  expect(compare('…\nok in 5 ms\n…')).not.toThrow()
  for (const shown of ['', 'tab t1abc\nt1abc is done', '…\nok in 5 ms\ntab t1abc\n…', '…\nfailed in 5 ms\n…'])
    expect(compare(shown), shown).toThrow('The page shows')
})

test('the tutorial', async ({ home }) => {
  const { greeting, standsFor } = await startSampleShop()
  await followGuide('tutorial.md', home, { standsFor, reader: [['node examples/shop.js', async () => greeting]] })
})

for (const page of ['../README.md', 'rows.md', 'flows.md', 'flow-tests.md'])
  test(`the guide ${page}`, async ({ home }) => {
    const { standsFor } = await startSampleShop()
    await followGuide(page, home, { standsFor })
  })

test('the guide debugging.md', async ({ home }) => {
  const shop = await startBuggyShop()
  onTestFinished(shop.close)
  const standsFor = { ':5173': `:${new URL(shop.url).port}`, '/home/ada/shop': join(ROOT, 'test/fixtures/buggy-shop') }
  await followGuide('debugging.md', home, { standsFor })
})

panelTest('the guide signed-in.md', async ({ home, user }) => {
  const { url, standsFor } = await startSampleShop()
  const panel = new Panel(await user.openPanel())
  const answer = (button: string, beforehand?: () => Promise<void>) => async (run) => {
    const output = run()
    await panel.page.waitForSelector('.question')
    await beforehand?.()
    await panel.press(button)
    await panel.page.waitForSelector('.question', { hidden: true })
    return output
  }
  const signIn = async () => {
    await user.select(`${url}/account`)
    const page = await user.page(`${url}/account`)
    await page.type('input', 'green-tea-42')
    await Promise.all([page.waitForNavigation(), page.keyboard.press('Enter')])
  }
  const whilePaused = async (run) => {
    await panel.press('Pause')
    await panel.shows('Resume')
    const output = await run()
    await panel.press('Resume')
    await panel.shows('Pause')
    return output
  }
  await followGuide('signed-in.md', home, {
    standsFor,
    reader: [
      ['tabreins open bank.test', answer('Deny')],
      ['tabreins ask-user', answer('Done', signIn)],
      ["tabreins click t1abc 'text=Delete card'", (run) => run()],
      ["tabreins click t1abc 'text=Delete card'", answer('Allow')],
      ['tabreins reload', whilePaused],
    ],
  })
})

panelTest('the guide chat.md', async ({ home, user }) => {
  const { url, standsFor } = await startSampleShop()
  const model = await Model.start()
  onTestFinished(() => model.close())
  await home.writeConfig({ agents: { scripted: model.settings() } })
  model.script(
    onThisPage('fill', { selector: 'text=Customer', value: 'Grace Field' }),
    onThisPage('select', { selector: 'text=Tea', value: 'Sencha' }),
    onThisPage('click', { selector: 'text=Add order' }),
    ({ last }) => `The shop says: ${/Added order \d+\./.exec(last)}`,
  )
  await user.open(`${url}/new`)
  const chat = new Chat(await user.openPanel())
  await chat.shows('scripted')
  await chat.press('New conversation')
  await chat.useProject(home.project)
  const [message, shown] = await blocksOf('chat.md', 'text')
  await chat.send(message.trim())
  await chat.ends('The shop says')
  const lines = await chat.page.$$eval('.step .words, [data-kind=answer] p', (all) => all.map((one) => one.textContent))
  expectShown(shown, lines.join('\n'), 'The panel')
  await followGuide('chat.md', home, { standsFor })
})

test('the guide remote.md', async ({ home }) => {
  const { standsFor } = await startSampleShop()
  const { via } = await startSshd(home)
  const server = new Home()
  onTestFinished(() => server.remove())
  await followGuide('remote.md', server, {
    standsFor: { ...standsFor, 'ssh desktop .local/share/tabreins/host/tabreins relay': via },
  })
})
