import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { findBrowser } from '../../host/browser/find-browser.ts'
import { ROOT } from './root.ts'

function onPath(command: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find(existsSync)
}

function installedBrowser(): string | undefined {
  try {
    return findBrowser()
  } catch (error) {
    // Another browser must not stand in for the one that was asked for.
    if (process.env.TABREINS_BROWSER) throw error
    return undefined
  }
}

function canUseApt(): boolean {
  return process.getuid?.() === 0 && existsSync('/etc/debian_version')
}

function aptInstall(...packages: string[]): void {
  console.log(`Installing ${packages.join(' and ')} with apt-get`)
  const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const
  execFileSync('apt-get', ['update', '-qq'], options)
  execFileSync('apt-get', ['install', '-qq', '--no-install-recommends', ...packages], options)
}

async function chromeForTesting(): Promise<string> {
  const { Browser, getInstalledBrowsers, install, detectBrowserPlatform, resolveBuildId } = await import(
    '@puppeteer/browsers'
  )
  const cacheDir = join(ROOT, '.cache/browsers')
  const [cached] = await getInstalledBrowsers({ cacheDir })
  if (cached) return cached.executablePath
  const platform = detectBrowserPlatform()
  if (!platform) throw new Error('No browser found. Install Chrome or Chromium, and set TABREINS_BROWSER to it.')
  console.log(`Downloading Chrome for Testing to ${cacheDir}`)
  const buildId = await resolveBuildId(Browser.CHROME, platform, 'stable')
  return (await install({ browser: Browser.CHROME, buildId, cacheDir })).executablePath
}

/** The executable for the demo and the tests, installed first if the machine has none. */
export async function provideBrowser(): Promise<string> {
  const found = installedBrowser()
  if (found) return found
  if (canUseApt()) aptInstall('chromium', 'fonts-liberation')
  return installedBrowser() ?? chromeForTesting()
}

/** Installs Xvfb, and xdotool for a real pointer, where that is possible. Without Xvfb, headed tests use the machine's own display. */
export function provideXvfb(): string | undefined {
  if (process.platform !== 'linux') return undefined
  if (!(onPath('Xvfb') && onPath('xdotool')) && canUseApt()) aptInstall('xvfb', 'xdotool')
  return onPath('Xvfb')
}

/** OpenSSH's server, for the tests of --via. It is installed only where no init system would then start it for everyone. */
export function provideSshd(): string | undefined {
  const find = (): string | undefined => onPath('sshd') ?? ['/usr/sbin/sshd'].find(existsSync)
  if (!find() && canUseApt() && !existsSync('/run/systemd/system')) aptInstall('openssh-server', 'openssh-client')
  return find()
}

export function provideWine(): void {
  if (!onPath('wine') && canUseApt()) aptInstall('wine', 'wine64')
  if (!onPath('wine')) throw new Error('There is no wine on the PATH. On Debian, install wine and wine64.')
}
