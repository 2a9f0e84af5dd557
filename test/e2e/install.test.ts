import { execFile } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { scriptsFor } from '../../host/setup/install/launcher.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { browserTest, expect, until } from '../support/index.ts'
import { nextRelease } from '../support/next-release.ts'
import { Panel } from '../support/panel.ts'

const test = browserTest()

const ANSWERS_ACP = `process.stdin.once('data', (line) =>
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: { protocolVersion: VERSION } })))`

async function doctor(home) {
  // Keeps the browsers and agents of whoever runs the tests out of the report.
  Object.assign(home.env, { HOME: home.folder, XDG_CONFIG_HOME: '' })
  const record = join(home.path, 'setup.json')
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), path: [] }))
  const { code, stdout } = await home.run('doctor', '--json')
  return { code, ...JSON.parse(stdout) }
}

test('doctor goes through every link, and shakes hands with each agent', async ({ home, agent, site }) => {
  const { PROTOCOL_VERSION } = await import('@agentclientprotocol/sdk')
  const good = { command: process.execPath, args: ['-e', ANSWERS_ACP.replace('VERSION', PROTOCOL_VERSION)] }
  const models = (status) => site.page('{}', { path: `/${status}/models`, status }).replace('/models', '')
  await home.writeConfig({ agents: { good, model: { baseUrl: models(200), model: 'm' } } })
  await agent.tabs()
  const report = await doctor(home)
  expect(report).toMatchObject({ code: 0, ok: true })
  expect(report.checks.map(({ status, link }) => `${status} ${link}`).slice(0, 9)).toEqual(
    ['node', 'settings', 'manifest', 'launcher', 'extension', 'socket', 'mcp', 'agent', 'agent'].map(
      (link) => `ok ${link}`,
    ),
  )

  const loud = { command: 'sh', args: ['-c', 'echo bad key $KEY >&2; exit 2'], env: { KEY: 'hunter22' } }
  const locked = { baseUrl: models(401), model: 'm' }
  await home.writeConfig({ agents: { missing: { command: 'no-such-agent' }, loud, locked } })
  const { code, checks } = await doctor(home)
  expect(code).toBe(1)
  expect(checks.filter(({ status }) => status === 'broken').map(({ detail }) => detail)).toEqual([
    expect.stringMatching(/^missing: .*was not found/),
    expect.stringMatching(/^loud: .*exit code 2.*bad key (?!hunter22)/s),
    expect.stringMatching(/^locked: .*wants a key/),
  ])
})

test('doctor finds an extension that does not answer, behind broken settings', async ({ home, chromium }) => {
  await home.writeConfig('{\n"popup": 1}')
  const { firstBroken, checks } = await chromium.withWorkerFrozen(() => doctor(home))
  expect(firstBroken).toMatchObject({ link: 'settings', detail: expect.stringContaining('line 2') })
  expect(checks.find(({ link }) => link === 'extension')).toMatchObject({
    status: 'broken',
    fix: expect.stringContaining('Reload'),
  })
  expect(checks.find(({ link }) => link === 'socket').status).toBe('ok')
})

test('the log has the code of a failed call, and nothing of the call or the page', async ({ home, open }) => {
  const tab = await open('<title>private</title><button disabled>private</button>')
  await tab.call('fill', { selector: 'text=private', value: 'private' })
  const log = readFileSync(join(home.path, 'host.log'), 'utf8')
  expect(log).toMatch(/"event":"failed","tool":"fill","code":"[A-Z_]+"/)
  expect(log).not.toMatch(/private|localhost|127\.0/)
})

test('a host whose socket has been cleaned away makes way for another', async ({ home, open }) => {
  const tab = await open('Still here')
  rmSync(join(home.path, 'run'), { recursive: true })
  await until('the next host', () => existsSync(join(home.path, 'run')))
  await tab.agent.connected()
  expect((await tab.ok('read')).text).toContain('Still here')
})

test('with no Node left, the panel, a call and doctor all say so', async ({ home, chromium, user }) => {
  const launcher = join(home.path, 'host/launcher.sh')
  const script = scriptsFor('linux', { node: '/gone/node', home: home.path, places: [] }).launcher
  writeFileSync(launcher, script.replace('\n', '\nPATH=/gone\n'))
  const panel = new Panel(await user.openPanel())
  await chromium.killHost()
  await panel.shows('Found no Node')
  expect((await doctor(home)).firstBroken).toMatchObject({ link: 'launcher', detail: 'Found no Node 20.19 or later.' })
  expect((await home.run('list-tabs')).stdout).toMatch(/^NOT_CONNECTED: .*Found no Node.*run tabreins setup/)

  await home.run('setup', '--user-data-dir', chromium.profile)
  await panel.page.evaluate(() => document.querySelector('.repair > button')?.click())
  await panel.shows('Connected')
})

test('an upgrade waits for the call in flight, keeps the tabs, and outlives its package', async ({
  home,
  chromium,
  open,
  site,
}) => {
  const gate = site.gate('/slow')
  const tab = await open(`<button onclick="saw('click'); window.open('/popup')">Go</button>
    <script>fetch('/slow').then(() => document.body.append('Arrived'))</script>`)
  const [oldHost] = await chromium.hostPids()
  const upgrade = await nextRelease(home)
  const waiting = tab.call('wait_for', { text: 'Arrived', timeoutMs: LIMITS.waitForMs })
  await upgrade(chromium.profile)
  const newClient = await promisify(execFile)(join(home.path, 'host/tabreins'), ['list-tabs'], { cwd: home.project })
  expect(newClient.stdout).toContain('no tabs')
  expect(await chromium.hostPids()).toEqual([oldHost])
  gate.release()
  expect(await waiting).toMatchObject({ ok: true })

  await until('the old host to leave', async () => !(await chromium.hostPids()).includes(oldHost))
  await tab.agent.connected()
  const { events } = await tab.ok('click', { selector: 'text=Go' })
  expect(await site.seen()).toEqual(['click'])
  expect(events).toMatchObject([{ kind: 'popup' }])
  expect(readFileSync(join(home.path, 'host.log'), 'utf8')).toContain('"host":"9.0.0","extension":"9.0.0"')
  expect(await doctor(home)).toMatchObject({
    code: 0,
    checks: expect.arrayContaining([expect.objectContaining({ fix: expect.stringContaining('Update the client') })]),
  })
})

test('uninstall takes the host from a running browser, and keeps the settings', async ({ home, chromium }) => {
  const second = join(home.folder, 'second')
  const manifestIn = (folder) => join(folder, 'NativeMessagingHosts/dev.tabreins.host.json')
  const left = () => [manifestIn(second), manifestIn(chromium.profile), join(home.path, 'host')].map(existsSync)
  await promisify(execFile)(join(home.path, 'host/tabreins'), ['setup', '--user-data-dir', second])
  await home.writeConfig({})
  Object.assign(home.env, { HOME: home.folder, XDG_CONFIG_HOME: '' })
  await home.run('uninstall', '--user-data-dir', second)
  expect(left()).toEqual([false, true, true])

  expect((await home.run('uninstall')).stdout).toContain(`Settings: ${join(home.path, 'config.json')}`)
  expect(left()).toEqual([false, false, false])
  await until('the host to exit', async () => (await chromium.hostPids()).length === 0)
})
