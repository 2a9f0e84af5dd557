import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { posix, resolve } from 'node:path'

type Browser = {
  name: string
  /** Its user data folder: under ~/.config, ~/Library/Application Support and %LOCALAPPDATA%. */
  linux?: string
  darwin: string
  win32: string
  /** On macOS it may look for hosts in Chrome's folder. */
  readsChromes?: true
  /** The key under HKCU\Software where it looks for hosts, if that is not Chrome's. */
  registry?: string
  /** Its user data folder under ~/snap, and its Flatpak ID. */
  snap?: string
  flatpak?: string
}

const BROWSERS: Browser[] = [
  {
    name: 'Chrome',
    linux: 'google-chrome',
    darwin: 'Google/Chrome',
    win32: 'Google/Chrome',
    flatpak: 'com.google.Chrome',
  },
  { name: 'Chrome Beta', linux: 'google-chrome-beta', darwin: 'Google/Chrome Beta', win32: 'Google/Chrome Beta' },
  { name: 'Chrome Dev', linux: 'google-chrome-unstable', darwin: 'Google/Chrome Dev', win32: 'Google/Chrome Dev' },
  { name: 'Chrome Canary', linux: 'google-chrome-canary', darwin: 'Google/Chrome Canary', win32: 'Google/Chrome SxS' },
  {
    name: 'Chromium',
    linux: 'chromium',
    darwin: 'Chromium',
    win32: 'Chromium',
    registry: 'Chromium',
    snap: 'chromium/common/chromium',
    flatpak: 'org.chromium.Chromium',
  },
  {
    name: 'Edge',
    linux: 'microsoft-edge',
    darwin: 'Microsoft Edge',
    win32: 'Microsoft/Edge',
    registry: 'Microsoft\\Edge',
    flatpak: 'com.microsoft.Edge',
  },
  {
    name: 'Brave',
    linux: 'BraveSoftware/Brave-Browser',
    darwin: 'BraveSoftware/Brave-Browser',
    win32: 'BraveSoftware/Brave-Browser',
    readsChromes: true,
    snap: 'brave/current/.config/BraveSoftware/Brave-Browser',
    flatpak: 'com.brave.Browser',
  },
  {
    name: 'Vivaldi',
    linux: 'vivaldi',
    darwin: 'Vivaldi',
    win32: 'Vivaldi',
    snap: 'vivaldi/current/.config/vivaldi',
    flatpak: 'com.vivaldi.Vivaldi',
  },
  {
    name: 'Arc',
    darwin: 'Arc/User Data',
    win32: 'Packages/TheBrowserCompany.Arc_ttt1ap7aakyb4/LocalCache/Local/Arc',
    readsChromes: true,
  },
]

export type Machine = { platform: NodeJS.Platform; userHome: string; env: NodeJS.ProcessEnv }

/** Where one browser looks for native hosts. It counts as installed if `dataFolder` exists. */
export type BrowserLocation = { browser: string; dataFolder: string; folders: string[]; registryKeys: string[] }

export function thisMachine(): Machine {
  return { platform: process.platform, userHome: homedir(), env: process.env }
}

function manifestFolder(userDataDir: string): string {
  return posix.join(userDataDir, 'NativeMessagingHosts')
}

export function locationsOn({ platform, userHome, env }: Machine): BrowserLocation[] {
  return BROWSERS.flatMap(
    ({ name, linux, darwin, win32, readsChromes, registry = 'Google\\Chrome' }): BrowserLocation[] => {
      if (platform === 'win32') {
        const dataFolder = `${env.LOCALAPPDATA ?? `${userHome}/AppData/Local`}/${win32}/User Data`
        return [
          {
            browser: name,
            dataFolder,
            folders: [],
            registryKeys: [`HKCU\\Software\\${registry}\\NativeMessagingHosts`],
          },
        ]
      }
      const isMac = platform === 'darwin'
      const base = isMac ? `${userHome}/Library/Application Support` : env.XDG_CONFIG_HOME || `${userHome}/.config`
      const names = isMac ? [darwin, readsChromes && 'Google/Chrome'] : [linux]
      const folders = names.flatMap((folder) => (folder ? `${base}/${folder}` : []))
      return folders[0]
        ? [{ browser: name, dataFolder: folders[0], folders: folders.map(manifestFolder), registryKeys: [] }]
        : []
    },
  )
}

export function installedBrowsers(machine: Machine = thisMachine()): BrowserLocation[] {
  return locationsOn(machine).filter(({ dataFolder }) => existsSync(dataFolder))
}

/** Windows browsers look only in the registry, whatever their user data folder. */
export function locationFor(userDataDir: string, machine: Machine = thisMachine()): BrowserLocation {
  const dataFolder = resolve(userDataDir)
  const registryKeys = [...new Set(locationsOn(machine).flatMap((place) => place.registryKeys))]
  return { browser: dataFolder, dataFolder, folders: [manifestFolder(dataFolder)], registryKeys }
}

/** The Snap and Flatpak browsers that have been used here. Their sandbox keeps them from starting a host. */
export function confinedBrowsers(
  { platform, userHome }: Machine = thisMachine(),
): Pick<BrowserLocation, 'browser' | 'dataFolder'>[] {
  if (platform !== 'linux') return []
  return BROWSERS.flatMap(({ name, linux, snap, flatpak }) => [
    ...(snap ? [{ browser: `${name} (Snap)`, dataFolder: `${userHome}/snap/${snap}` }] : []),
    ...(flatpak
      ? [{ browser: `${name} (Flatpak)`, dataFolder: `${userHome}/.var/app/${flatpak}/config/${linux}` }]
      : []),
  ]).filter(({ dataFolder }) => existsSync(dataFolder))
}

export const CONFINED_CAUSE: string = 'A Snap or Flatpak browser cannot start a program outside its sandbox.'
export const CONFINED_FIX: string =
  'Install a browser from a .deb, an .rpm or an archive, start it once, and run `tabreins setup`.'
