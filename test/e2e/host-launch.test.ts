import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Agent, Home } from '../support/index.ts'
import { Site } from '../support/site.ts'

/** The real browser, kept off the network. */
function quietBrowser(home: Home) {
  const flags = `--disable-background-networking --password-store=basic '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost'`
  const file = join(home.folder, 'browser.sh')
  writeFileSync(file, `#!/bin/sh\nexec '${home.env.TABREINS_BROWSER}' ${flags} "$@"\n`, { mode: 0o755 })
  return file
}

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
  home.env.TABREINS_BROWSER = quietBrowser(home)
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
