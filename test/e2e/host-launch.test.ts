import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Agent, Home, until } from '../support/index.ts'
import { nextRelease } from '../support/next-release.ts'
import { Site } from '../support/site.ts'

async function launch(home: Home) {
  const child = spawn(process.execPath, [home.cli, 'launch', '--headless'], {
    env: home.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const stop = async () => {
    child.kill('SIGTERM')
    return (await exited)[0]
  }
  onTestFinished(stop)
  expect(String(await Promise.race([once(child.stdout, 'data'), exited]))).toMatch(/^Connected/)
  return stop
}

test('launch needs no setup, keeps its profile, and takes its host with it when it stops', async () => {
  const home = new Home()
  home.prepareLaunch()
  const site = await Site.start()
  const agent = await Agent.start(home)
  onTestFinished(async () => {
    await Promise.all([agent.close(), site.close()])
    await home.remove()
  })
  const url = site.page(`<script>saw(document.cookie); document.cookie = 'seen=yes; max-age=3600'</script>`)

  const stop = await launch(home)
  const tab = await agent.open(url)
  expect((await home.run('launch', '--headless')).stderr).toMatch(/already running/)
  expect(await stop()).toBe(0)
  await expect.poll(() => readdirSync(join(home.path, 'run'))).toEqual([])
  expect((await agent.call('list_tabs')).error.code).toBe('NOT_CONNECTED')

  await launch(home)
  await agent.open(url)
  expect((await tab.call('inspect')).error.code).toBe('UNKNOWN_TAB')
  expect(await site.seen()).toEqual(['', 'seen=yes'])
})

test('the launched browser takes an upgrade while it runs, and an older launch does not undo it', async () => {
  const home = new Home()
  home.prepareLaunch()
  onTestFinished(() => home.remove())
  const [stop, upgrade] = await Promise.all([launch(home), nextRelease(home)])
  await upgrade(join(home.folder, 'other'))
  const read = (name) => readFileSync(join(home.path, name), 'utf8')
  await until('the new parts to connect', () => read('host.log').includes('"host":"9.0.0","extension":"9.0.0"'))
  await stop()

  home.env.TABREINS_BROWSER = 'false'
  expect((await home.run('launch', '--headless')).stderr).toMatch(/did not load the extension/)
  expect(JSON.parse(read('extension/manifest.json')).version).toBe('9.0.0')
})

test('--launch starts one browser for clients that come at once, and again after it was stopped', async () => {
  const home = new Home()
  home.prepareLaunch()
  const site = await Site.start()
  const agent = await Agent.start(home, { args: ['--launch'] })
  onTestFinished(async () => {
    await Promise.all([agent.close(), site.close(), home.run('launch', '--stop')])
    await home.remove()
  })
  const starts = () => readFileSync(`${home.env.TABREINS_BROWSER}.log`, 'utf8').trim().split('\n').length
  await agent.client.listTools()
  expect(readdirSync(home.path)).toEqual([])
  // Left by a launch that was killed. No system has a process with this ID.
  mkdirSync(join(home.path, 'run'))
  writeFileSync(join(home.path, 'run/launch.lock'), '99999999')

  const [, shell] = await Promise.all([
    agent.open(site.page(`<script>saw('mcp')</script>`)),
    home.run('open', site.page(`<script>saw('shell')</script>`), '--launch'),
  ])
  expect(shell.code).toBe(0)
  expect((await site.seen()).sort()).toEqual(['mcp', 'shell'])
  expect(starts()).toBe(1)

  expect(await home.run('launch', '--stop')).toMatchObject({ code: 0, stdout: 'The browser has closed.\n' })
  await home.untilNoProcess()
  expect((await home.run('end', '--launch')).code).toBe(0)
  expect(starts()).toBe(1)
  expect(await agent.tabs()).toEqual([])
  expect(starts()).toBe(2)
})

test('--launch passes on why the browser did not start, and goes with no other choice of browser', async () => {
  const home = new Home()
  onTestFinished(() => home.remove())
  home.env.TABREINS_BROWSER = join(home.folder, 'missing')
  const answer = async (...flags) => (await home.run('list-tabs', '--launch', ...flags)).stdout
  expect(await answer()).toMatch(/^LAUNCH_FAILED: TABREINS_BROWSER names ".*missing"/)
  expect(await answer('--isolated')).toMatch(/^INVALID_ARGUMENT: .*Leave out --launch/)
  expect(await answer('--browser', 'work')).toMatch(/^INVALID_ARGUMENT: .*Leave out --browser/)
})

test('launch --detach returns once the browser is connected, and leaves it running', async () => {
  const home = new Home()
  home.prepareLaunch()
  onTestFinished(() => home.remove())
  expect(await home.run('launch', '--headless', '--detach')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Connected/),
  })
  const { code } = await home.run('list-tabs')
  expect((await home.run('launch', '--stop')).stdout).toContain('has closed')
  expect(code).toBe(0)
})
