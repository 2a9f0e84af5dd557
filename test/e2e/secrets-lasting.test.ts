import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { nextRelease } from '../support/next-release.ts'
import { Panel } from '../support/panel.ts'
import { freshSecret } from '../support/secret.ts'

const test = browserTest().extend({ secret: ({}, use) => use(freshSecret()) })

/** Signs in, and gives a tab whose page shows the password and has no field that would give it away. */
async function signedIn({ open, secret, site }) {
  const next = site.page(`<title>${secret}</title><p>It is ${secret}</p>`)
  const tab = await open(`<input type="password" onchange="location = '${next}'">`)
  await tab.ok('fill', { selector: 'input', value: secret })
  return tab
}

async function expectMasked(tab) {
  await tab.agent.connected()
  expect(await tab.ok('reload')).toMatchObject({ title: '••••', page: { text: 'It is ••••' } })
}

function filesHolding(text, folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.length).toBeGreaterThan(0)
  return files.map(({ parentPath, name }) => join(parentPath, name)).filter((file) => readFileSync(file).includes(text))
}

test.for(['killHost', 'restartWorker'])(
  'a password stays masked after %s',
  async (fault, { chromium, open, secret, site }) => {
    const tab = await signedIn({ open, secret, site })
    await chromium[fault]()
    await expectMasked(tab)
  },
)

test('a password stays masked after an upgrade, and is never on disk', async ({
  chromium,
  home,
  open,
  secret,
  site,
}) => {
  const tab = await signedIn({ open, secret, site })
  const [oldHost] = await chromium.hostPids()
  await (await nextRelease(home))(chromium.profile)
  await until('the old host to leave', async () => !(await chromium.hostPids()).includes(oldHost))
  await expectMasked(tab)
  expect(readFileSync(join(home.path, 'host.log'), 'utf8')).toContain('"extension":"9.0.0"')
  for (const folder of [home.path, join(chromium.profile, 'Default/Local Extension Settings')])
    expect(filesHolding(secret, folder)).toEqual([])
})

test('the panel shows no password: in a step, its details, a tab or the address box', async ({
  agent,
  open,
  secret,
  site,
  user,
}) => {
  const [inUserInfo, inQuery] = [freshSecret(), freshSecret()]
  const tab = await open('<input type="password" onchange="document.title = location.hash = value">')
  await user.select(tab.url)
  const panel = new Panel(await user.openPanel())
  await tab.ok('fill', { selector: 'input', value: secret })
  await agent.call('open', { url: `ada:${inUserInfo}@${new URL(tab.url).host}/` })
  await agent.call('open', { url: tab.url.replace('//', `//ada:${inUserInfo}@`) })
  await agent.open(`${site.page('Welcome')}?password=${inQuery}`)
  await panel.shows('Could not open')
  const everything = () =>
    panel.page.evaluate(() => {
      for (const step of document.querySelectorAll('.step [aria-expanded=false]')) step.click()
      for (const step of document.querySelectorAll('details')) step.open = true
      return document.body.outerHTML + [...document.querySelectorAll('input')].map(({ value }) => value)
    })
  await expect.poll(everything).toMatch(/value: ••••.*url: [^<]*password=••••/s)
  const shown = await everything()
  expect([secret, inUserInfo, inQuery].filter((password) => shown.includes(password))).toEqual([])
})
