import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

/** Where everything lives under the home folder. */
export type Home = {
  root: string
  config: string
  /** Records and sockets of running hosts. */
  run: string
  host: string
  extension: string
  /** Lists what `setup` registered, and the user's PATH. */
  setupRecord: string
  /** What the user has called each browser profile. */
  browserNames: string
  log: string
  launchProfile: string
  transcripts: string
  /** Files that the user attached to a chat, in a folder for each conversation. */
  attachments: string
  journal: string
  /** Named as a key file is, so that it can never be uploaded or previewed, wherever the project lies. */
  secrets: string
  /** The flows that the panel has saved from conversations without a project. */
  flows: string
  /** What `storage` has saved, in files that are named as key files are. */
  signIns: string
  /** A folder for each chat that has no project. Its files are saved there, and its ACP agent runs there. */
  agentFolders: string
  /** The throwaway profile of isolated conversations, while there are any. */
  isolated: string
}

export function homeAt(folder: string): Home {
  const root = resolve(folder)
  return {
    root,
    config: join(root, 'config.json'),
    run: join(root, 'run'),
    host: join(root, 'host'),
    extension: join(root, 'extension'),
    setupRecord: join(root, 'setup.json'),
    browserNames: join(root, 'browsers.json'),
    log: join(root, 'host.log'),
    isolated: join(root, 'isolated'),
    transcripts: join(root, 'transcripts'),
    attachments: join(root, 'attachments'),
    journal: join(root, 'journal'),
    secrets: join(root, 'secrets.keystore'),
    flows: join(root, 'flows'),
    signIns: join(root, 'sign-ins'),
    agentFolders: join(root, 'agent-folders'),
    launchProfile: join(root, 'profile'),
  }
}

/** People start a path with `~`, and no shell is there to replace it. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir())
}

function defaultHome(): Home {
  return homeAt(envPaths('tabreins', { suffix: '' }).data)
}

export function findHome(): Home {
  return process.env.TABREINS_HOME ? homeAt(process.env.TABREINS_HOME) : defaultHome()
}
