import { delimiter, join, resolve } from 'node:path'
import which from 'which'
import { ToolError } from '../../protocol/errors.ts'

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'brave-browser',
]
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser']
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'BraveSoftware/Brave-Browser/Application/brave.exe',
]

function under(folders: (string | undefined)[], names: string[]): string[] {
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])))
}

function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'win32') {
    // Some MCP clients do not pass the second on.
    const older = env['PROGRAMFILES(X86)'] ?? `${env.SystemDrive ?? 'C:'}\\Program Files (x86)`
    return under([env.PROGRAMFILES, older, env.LOCALAPPDATA], WINDOWS_PROGRAMS)
  }
  if (process.platform === 'darwin') {
    const programs = MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`)
    return under(['/Applications', env.HOME && join(env.HOME, 'Applications')], programs)
  }
  return under(env.PATH?.split(delimiter) ?? [], COMMANDS)
}

/** The executable that TABREINS_BROWSER names, by path or as a command, else an installed Chromium browser. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env): string {
  const chosen = env.TABREINS_BROWSER
  const candidates = chosen ? [resolve(chosen), ...under(env.PATH?.split(delimiter) ?? [], [chosen])] : usualPlaces(env)
  const found = candidates.find((path) => which.sync(resolve(path), { nothrow: true }))
  if (found) return found
  throw new ToolError(
    'LAUNCH_FAILED',
    chosen
      ? `TABREINS_BROWSER names "${chosen}", which is not an executable file. Point it at Chrome or Chromium.`
      : 'No Chrome, Chromium, Edge or Brave was found. Install one, or set TABREINS_BROWSER to its executable.',
  )
}
