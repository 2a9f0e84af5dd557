import { posix } from 'node:path'

type Browser = {
  name: string
  /** Its user data folder: under ~/.config, ~/Library/Application Support and %LOCALAPPDATA%. */
  linux?: string
  darwin?: string
  win32?: string
  /** Another browser's folder, where it looks for hosts on macOS as well. */
  darwinAlso?: string
  /** The key under HKCU\Software where it looks for hosts. */
  registry?: string
}

const CHROME_KEY = 'Google\\Chrome'

const BROWSERS: Browser[] = [
  { name: 'Chrome', linux: 'google-chrome', darwin: 'Google/Chrome', win32: 'Google/Chrome', registry: CHROME_KEY },
  {
    name: 'Chrome Beta',
    linux: 'google-chrome-beta',
    darwin: 'Google/Chrome Beta',
    win32: 'Google/Chrome Beta',
    registry: CHROME_KEY,
  },
  { name: 'Chromium', linux: 'chromium', darwin: 'Chromium', win32: 'Chromium', registry: 'Chromium' },
  {
    name: 'Edge',
    linux: 'microsoft-edge',
    darwin: 'Microsoft Edge',
    win32: 'Microsoft/Edge',
    registry: 'Microsoft\\Edge',
  },
  {
    name: 'Brave',
    linux: 'BraveSoftware/Brave-Browser',
    darwin: 'BraveSoftware/Brave-Browser',
    darwinAlso: 'Google/Chrome',
    win32: 'BraveSoftware/Brave-Browser',
    registry: CHROME_KEY,
  },
  { name: 'Vivaldi', linux: 'vivaldi', darwin: 'Vivaldi', win32: 'Vivaldi', registry: CHROME_KEY },
  { name: 'Arc', darwin: 'Arc/User Data' },
]

export type Machine = { platform: NodeJS.Platform; userHome: string; env: NodeJS.ProcessEnv }

/** Where one browser looks for native hosts. It counts as installed if `dataFolder` exists. */
export type Place = { browser: string; dataFolder: string; folders: string[]; registryKey?: string }

export function manifestFolder(userDataDir: string): string {
  return posix.join(userDataDir, 'NativeMessagingHosts')
}

export function placesOn({ platform, userHome, env }: Machine): Place[] {
  return BROWSERS.flatMap(({ name, linux, darwin, darwinAlso, win32, registry }): Place[] => {
    if (platform === 'win32') {
      const dataFolder = `${env.LOCALAPPDATA ?? `${userHome}/AppData/Local`}/${win32}`
      const registryKey = `HKCU\\Software\\${registry}\\NativeMessagingHosts`
      return win32 ? [{ browser: name, dataFolder, folders: [], registryKey }] : []
    }
    const isMac = platform === 'darwin'
    const base = isMac ? `${userHome}/Library/Application Support` : env.XDG_CONFIG_HOME || `${userHome}/.config`
    const folders = (isMac ? [darwin, darwinAlso] : [linux]).flatMap((folder) => (folder ? `${base}/${folder}` : []))
    return folders[0] ? [{ browser: name, dataFolder: folders[0], folders: folders.map(manifestFolder) }] : []
  })
}
