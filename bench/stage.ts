import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Browser } from 'puppeteer-core'
import { homeAt } from '../host/shared/home.ts'
import { readHostRecords } from '../host/shared/host-records.ts'
import { refuseWindows } from '../scripts/lib/not-on-windows.ts'
import { LOOPBACK_NAMES_ONLY, startScratchBrowser } from '../scripts/lib/scratch-browser.ts'

export type Setting = { scratch: string; executable: string; cli: string }

/** One contender's own browser and folder. No other contender, and no Puppeteer, is attached to its pages. */
export type Stage = Setting & { folder: string; browser: Browser; cdpUrl: string }

const HOST_START_MS = 30_000

async function untilHostRuns(folder: string): Promise<void> {
  const giveUpAt = Date.now() + HOST_START_MS
  while ((await readHostRecords(homeAt(folder))).length === 0) {
    if (Date.now() > giveUpAt) throw new Error('The browser did not start the host.')
    await delay(50)
  }
}

/** `preferences` are the profile's, where Chrome's defaults will not do. */
export async function buildStage(setting: Setting, withExtension: boolean, preferences?: object): Promise<Stage> {
  refuseWindows('The benchmark and the field run')
  const folder = await mkdtemp(join(setting.scratch, 's'))
  const profile = join(folder, 'profile')
  await mkdir(join(profile, 'Default'), { recursive: true })
  if (preferences) await writeFile(join(profile, 'Default/Preferences'), JSON.stringify(preferences))
  const env = { ...process.env, TABREINS_HOME: folder }
  if (withExtension) execFileSync(process.execPath, [setting.cli, 'setup', '--user-data-dir', profile], { env })
  const flags = [LOOPBACK_NAMES_ONLY, '--remote-debugging-port=0']
  const browser = await startScratchBrowser({ executable: setting.executable, profile, headless: true, flags })
  if (withExtension) {
    await browser.installExtension(join(folder, 'extension'))
    await untilHostRuns(folder)
  }
  const [port, path] = (await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split('\n')
  return { ...setting, folder, browser, cdpUrl: `ws://127.0.0.1:${port}${path}` }
}
