import { watchFile } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type HostRecord, LAUNCHER_VARIABLE } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { turnOnDeveloperMode } from '../browser/developer-mode.ts'
import { withLaunchLock } from '../browser/launch-lock.ts'
import { type RunningBrowser, startBrowser } from '../browser/start-browser.ts'
import { startDetached } from '../client/start-host.ts'
import { locationFor } from '../setup/install/browsers.ts'
import { displacedBy } from '../setup/install/displaced-keys.ts'
import { installUnlessNewer } from '../setup/install/install.ts'
import { launcherPath } from '../setup/install/launcher.ts'
import { register, unregister } from '../setup/install/registration.ts'
import { recordLaunch } from '../setup/install/setup-record.ts'
import { findHome, type Home } from '../shared/home.ts'
import { poll } from '../shared/poll.ts'
import { isProcessAlive } from '../shared/process.ts'
import { readSetupRecord } from '../shared/setup-record.ts'
import { runningHosts } from '../transport/running-hosts.ts'

const CONNECT_MS = 20_000
const STOP_MS = 10_000
const POLL_MS = 50

async function launchedHost(home: Home): Promise<HostRecord | undefined> {
  return (await runningHosts(home)).find(({ launcherPid }) => launcherPid !== undefined)
}

/** On Windows a signal would end the launcher and the browser at once, with the profile half written. */
function stopFileOf(home: Home, pid: number): string {
  return join(home.run, `${pid}.stop`)
}

/** Gives undefined if the browser exits first. */
async function waitForHost(home: Home, browser: RunningBrowser): Promise<HostRecord | undefined> {
  let hasExited = false
  void browser.exited.then(() => {
    hasExited = true
  })
  const outcome = await poll(async () => (await launchedHost(home)) ?? (hasExited ? 'exited' : undefined), {
    everyMs: POLL_MS,
    forMs: CONNECT_MS,
  })
  if (outcome) return outcome === 'exited' ? undefined : outcome
  await browser.close()
  throw new ToolError(
    'LAUNCH_FAILED',
    'The browser started, but its extension did not reach the host. Snap and Flatpak browsers cannot: set TABREINS_BROWSER to another.',
  )
}

async function start(home: Home, headless: boolean): Promise<RunningBrowser> {
  if (await launchedHost(home)) {
    throw new ToolError(
      'LAUNCH_FAILED',
      'The browser of `tabreins launch` is already running. Use it, or close it with `tabreins launch --stop`.',
    )
  }
  await register(
    locationFor(home.launchProfile),
    await installUnlessNewer(home),
    (await readSetupRecord(home)).extensionIds,
  )
  await recordLaunch(home)
  return startBrowser({
    userDataDir: home.launchProfile,
    extension: home.extension,
    headless,
    env: { [LAUNCHER_VARIABLE]: String(process.pid) },
  })
}

/** Returns once the browser is connected. */
export async function launchDetached({ headless }: { headless?: boolean }): Promise<void> {
  const home = findHome()
  const find = (): Promise<HostRecord | undefined> => launchedHost(home)
  const { name } =
    (await find()) ?? (await startDetached(home, ['cli.js', 'launch', ...(headless ? ['--headless'] : [])], find))
  console.log(
    `Connected as "${name}", on the profile in ${home.launchProfile}. \`tabreins launch --stop\` closes the browser.`,
  )
}

export async function launch({ headless = false }: { headless?: boolean }): Promise<void> {
  const home = findHome()
  let wasStopped = false
  const { browser, record } = await withLaunchLock(home, async () => {
    const browser = await start(home, headless)
    // If a policy forbids it, all works but an upgrade while this browser runs.
    turnOnDeveloperMode(browser.cdp).catch(() => {})
    const stop = (): void => {
      wasStopped = true
      void browser.close()
    }
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
    if (process.platform === 'win32')
      watchFile(stopFileOf(home, process.pid), { persistent: false, interval: 200 }, ({ nlink }) => nlink > 0 && stop())
    return { browser, record: await waitForHost(home, browser) }
  })
  if (record) {
    console.log(`Connected as "${record.name}", on the profile in ${home.launchProfile}.`)
    console.log('This command keeps running, and Ctrl+C closes the browser. With --detach it returns at once.')
  }
  const hasExitedWell = await browser.exited
  for (const key of Object.keys(await displacedBy(home.host)))
    if (!(await readSetupRecord(home)).browsers) await unregister(key, launcherPath(home))
  if (!hasExitedWell && !wasStopped) {
    throw new ToolError('CONNECTION_LOST', 'The browser exited unexpectedly. Run `tabreins launch` again.')
  }
}

/** The browser exits with its launcher, so while its host answers, the process ID is still the launcher's. */
export async function stopLaunched(): Promise<void> {
  const pid = (await launchedHost(findHome()))?.launcherPid
  if (pid === undefined) return console.log('The browser of `tabreins launch` is not running.')
  const stopFile = stopFileOf(findHome(), pid)
  if (process.platform === 'win32') await writeFile(stopFile, '')
  else process.kill(pid)
  // Only when the browser has gone is its profile free for the next start.
  await poll(() => !isProcessAlive(pid) || undefined, { everyMs: POLL_MS, forMs: STOP_MS })
  await rm(stopFile, { force: true })
  if (await launchedHost(findHome())) throw new ToolError('TIMEOUT', `The browser has not closed. End process ${pid}.`)
  console.log('The browser has closed.')
}
