import type { Machine } from './browsers.ts'

/** A folder that may hold Node. With `versions`, each folder in it may, at that path below itself. */
export type NodePlace = { folder: string; versions?: string }

function onWindows({ userHome, env }: Machine): NodePlace[] {
  const { APPDATA = `${userHome}\\AppData\\Roaming`, LOCALAPPDATA = `${userHome}\\AppData\\Local` } = env
  return [
    { folder: env.NVM_HOME ?? `${LOCALAPPDATA}\\nvm`, versions: '' },
    { folder: `${env.FNM_DIR ?? `${APPDATA}\\fnm`}\\node-versions`, versions: '\\installation' },
    { folder: `${LOCALAPPDATA}\\Volta\\tools\\image\\node`, versions: '' },
    { folder: `${env.ProgramFiles ?? 'C:\\Program Files'}\\nodejs` },
  ]
}

function onUnix({ userHome, env }: Machine): NodePlace[] {
  const data = env.XDG_DATA_HOME || `${userHome}/.local/share`
  const fnm = env.FNM_DIR ? [env.FNM_DIR] : [`${data}/fnm`, `${userHome}/Library/Application Support/fnm`]
  return [
    { folder: `${env.NVM_DIR || `${userHome}/.nvm`}/versions/node`, versions: '/bin' },
    ...fnm.map((root) => ({ folder: `${root}/node-versions`, versions: '/installation/bin' })),
    { folder: `${env.VOLTA_HOME || `${userHome}/.volta`}/tools/image/node`, versions: '/bin' },
    { folder: `${env.ASDF_DATA_DIR || `${userHome}/.asdf`}/installs/nodejs`, versions: '/bin' },
    { folder: `${env.MISE_DATA_DIR || `${data}/mise`}/installs/node`, versions: '/bin' },
    { folder: `${env.NODENV_ROOT || `${userHome}/.nodenv`}/versions`, versions: '/bin' },
    ...['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin', '/usr/bin'].map((folder) => ({
      folder,
    })),
  ]
}

/** Where to look for another Node: the user's PATH, the version managers, then the system's folders. */
export function nodePlaces(machine: Machine, path: string[]): NodePlace[] {
  return [...path.map((folder) => ({ folder })), ...(machine.platform === 'win32' ? onWindows : onUnix)(machine)]
}
