import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { VERSION } from '../../host/shared/version.ts'
import { Chromium } from '../support/chromium.ts'
import { Agent, Home } from '../support/index.ts'
import { Site } from '../support/site.ts'

test('setup upgrades the first release in a running browser, and its clients keep their tabs', async () => {
  const home = new Home()
  const today = home.cli
  home.cli = join(process.env.TABREINS_TEST_RELEASE, 'dist/host/cli.js')
  const [chromium, site] = [new Chromium(home, {}), await Site.start()]
  await chromium.install()
  await home.run('config', 'set', 'sites.deny', 'denied.localhost')
  await chromium.start()
  const agent = await Agent.start(home)
  onTestFinished(async () => {
    await Promise.all([agent.close(), chromium.quit(), site.close()])
    await home.remove()
  })
  await agent.connected()
  const page = site.page(
    '<input><button onclick="saw(document.querySelector(\'input\').value)">Go</button><table><tr><th>Name<tr><td>Ada</table>',
  )
  const tab = await agent.open(page)
  await tab.ok('fill', { selector: 'input', value: 'kept' })
  const { tabId } = JSON.parse((await home.run('open', page, '--json')).stdout)
  const log = () => readFile(join(home.path, 'host.log'), 'utf8')
  expect(await log()).toContain('"host":"0.1.0","extension":"0.1.0"')

  home.cli = today
  expect(await home.run('setup', '--user-data-dir', chromium.profile)).toMatchObject({ code: 0 })
  await expect.poll(log).toContain(`"host":"${VERSION}","extension":"${VERSION}"`)

  // The old MCP server still runs.
  await agent.connected()
  await tab.ok('click', { selector: 'text=Go' })
  expect(await site.seen()).toEqual(['kept'])
  expect((await home.run('extract', tabId)).stdout).toContain('Ada')
  expect((await home.run('open', site.url('/', { host: 'denied.localhost' }))).stdout).toMatch(/^BLOCKED_BY_POLICY/)
  expect((await home.run('doctor')).stdout).toContain('Everything works.')
})
