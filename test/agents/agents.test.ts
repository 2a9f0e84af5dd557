import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { onTestFailed, onTestFinished } from 'vitest'
import { Chat } from '../support/chat.ts'
import { browserTest, expect } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { texts } from '../support/panel-checks.ts'
import { ADAPTERS, KEY } from './adapters.ts'

const SHOP = `<title>Shop</title><h1>The code word is heron</h1><input type=password oninput="saw(value)">
  <button onclick="saw('bought')">Buy</button><script>onkeydown = onkeyup = ({ type }) => saw(type)</script>`

const test = browserTest({ fresh: true })

/** A chat beside the shop, with this agent. Its model takes `steps` in turn, each a text or a call on "this page". */
async function start(name, { home, site, user }) {
  const { program, dialect, toolNamed, setUp } = ADAPTERS[name]
  const model = Object.assign(await Model.start(dialect), { key: KEY })
  onTestFinished(() => model.close())
  const [steps, requests] = [[], []]
  model.otherwise = (request) => {
    // Agents also ask their model for titles and the like.
    if (!request.body.tools?.length) return 'Shop'
    requests.push(request)
    const step = steps.shift() ?? 'Nothing is left to do.'
    return typeof step === 'string' ? step : { calls: [[toolNamed(step[0]), { tabId: request.thisPage, ...step[1] }]] }
  }

  const HOME = join(home.folder, `home of ${name}`)
  const { env, files = {} } = setUp(model, home)
  for (const [path, text] of Object.entries({ '.profile': '', ...files })) {
    await mkdir(dirname(join(HOME, path)), { recursive: true })
    await writeFile(join(HOME, path), text)
  }
  const command = join(process.env.TABREINS_TEST_AGENTS, program.command)
  await home.writeConfig({ agents: { [name]: { ...program, command, env: { HOME, ...env } } } })

  await user.open(site.page(SHOP))
  const chat = new Chat(await user.openPanel())
  await chat.shows(name)
  await chat.press('New conversation')
  await chat.shows('Say what to do')
  let lastText = ''
  onTestFailed(() => console.log(`The panel showed:\n${lastText}`))

  /** Waits as a user does who allows each request once. */
  const allowUntil = (isDone) =>
    expect
      .poll(async () => {
        lastText = await chat.text()
        await chat.page.$$eval('.question button', (all) =>
          all.find(({ textContent }) => /^(Allow( once)?|Yes)$/i.test(textContent))?.click(),
        )
        return isDone(lastText)
      })
      .toBe(true)
  const ends = (words) => allowUntil((text) => text.includes(words) && text.includes('Retry\n'))
  return { chat, steps, requests, allowUntil, ends }
}

test.for(Object.keys(ADAPTERS))(
  '%s reads the shared tab, acts, is stopped, and goes on after a restart',
  async (name, { chromium, home, site, user }) => {
    const { chat, steps, requests, allowUntil, ends } = await start(name, { home, site, user })
    steps.push(
      ['inspect'],
      ['fill', { selector: 'input', value: 'hunter2-secret' }],
      ['click', { selector: 'text=Buy' }],
      'Bought.',
    )
    await chat.send('Buy it')
    await ends('Bought.')
    expect(requests[1].results[0]).toContain('The code word is heron')
    expect(await site.seen()).toEqual(['hunter2-secret', 'bought'])
    expect(await chat.steps()).toEqual(['Looked at the page', expect.stringMatching(/^Filled/), 'Clicked Buy'])
    expect(await texts(chat.page, '[data-kind=tool]')()).toEqual([])
    expect(await chat.text()).not.toContain('hunter2')
    expect(await texts(chat.page, '.switcher button')()).toEqual(['Buy it'])
    const totals = ADAPTERS[name].undercounts ? /^\d+ s$/ : /4,000 tokens in \(\d,\d00 cached\), 80 out$/
    expect(await texts(chat.page, '.totals')()).toEqual([expect.stringMatching(totals)])

    steps.push(['press_key', { key: 'Shift', holdMs: 5_000, count: 3 }], ['click', { selector: 'text=Buy' }])
    await chat.send('Hold Shift, then buy another')
    await allowUntil(async () => (await site.seen()).includes('keydown'))
    await chat.press('Stop')
    await site.untilSeen('keyup')
    await ends('Stopped.')
    steps.splice(0, steps.length, 'Still here.')
    await chat.send('Hello?')
    await ends('Still here.')
    expect(await site.seen()).toEqual(['hunter2-secret', 'bought', 'keydown', 'keyup'])

    const before = await home.hostRecords()
    await chromium.killHost()
    await expect.poll(async () => (await home.hostRecords()).some(({ pid }) => pid !== before[0].pid)).toBe(true)
    await chat.shows('Connected')
    steps.push(['click', { selector: 'text=Buy' }], 'Bought again.')
    await chat.send('Once more')
    await ends('Bought again.')
    expect((await site.seen()).slice(4)).toEqual(['bought'])
    expect(requests.at(-1).results[0]).toContain('The code word is heron')
    expect((await chat.text()).match(/Still here/g)).toHaveLength(1)
  },
)

test('Gemini CLI in a project that it does not trust is said to have no browser tools', async ({
  home,
  site,
  user,
}) => {
  const { chat, ends } = await start('Gemini CLI', { home, site, user })
  await chat.useProject(home.project)
  await chat.send('Buy it')
  await ends('Run gemini in the project and trust it')
})
