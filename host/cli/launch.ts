import { setTimeout as delay } from 'node:timers/promises'
import { ToolError } from '../../protocol/errors.ts'
import { type RunningBrowser, startBrowser } from '../browser/start-browser.ts'
import { findHost } from '../client/find-host.ts'
import { findHome, type Home } from '../home.ts'
import { installFiles, placesFor, registerHost } from '../install/install.ts'
import { recordLaunch } from '../install/setup-record.ts'

const PROFILE_NAME = 'launch'
const CONNECT_MS = 20_000
const POLL_MS = 50

async function isConnected(home: Home): Promise<boolean> {
  const connection = await findHost(home, { browser: PROFILE_NAME }, false).catch(() => undefined)
  connection?.close()
  return connection !== undefined
}

/** Returns false if the browser exits first. */
async function waitForHost(home: Home, browser: RunningBrowser): Promise<boolean> {
  const giveUpAt = Date.now() + CONNECT_MS
  while (!(await isConnected(home))) {
    if ((await Promise.race([browser.exited, delay(POLL_MS)])) !== undefined) return false
    if (Date.now() > giveUpAt) {
      await browser.close()
      throw new ToolError(
        'LAUNCH_FAILED',
        'The browser started, but its extension did not reach the host. Snap and Flatpak browsers cannot: set TABREINS_BROWSER to another.',
      )
    }
  }
  return true
}

export async function launch({ headless = false }: { headless?: boolean }): Promise<void> {
  const home = findHome()
  if (await isConnected(home)) {
    throw new ToolError(
      'LAUNCH_FAILED',
      'The browser of `tabreins launch` is already running. Use it, or close it first.',
    )
  }
  await registerHost(placesFor(home.launchProfile), await installFiles(home))
  await recordLaunch(home)
  const browser = await startBrowser({
    userDataDir: home.launchProfile,
    extension: home.extension,
    headless,
    env: { TABREINS_PROFILE_NAME: PROFILE_NAME },
  })
  let wasStopped = false
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      wasStopped = true
      void browser.close()
    })
  }
  if (await waitForHost(home, browser)) {
    console.log(`Connected as "${PROFILE_NAME}", on the profile in ${home.launchProfile}. Ctrl+C closes the browser.`)
  }
  if (!(await browser.exited) && !wasStopped) {
    throw new ToolError('CONNECTION_LOST', 'The browser exited unexpectedly. Run `tabreins launch` again.')
  }
}
