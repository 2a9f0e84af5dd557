import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cp, mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { ToolError } from '../../protocol/errors.ts'
import { EXTENSION_ID, NATIVE_HOST_NAME } from '../../protocol/identity.ts'
import type { Home } from '../home.ts'
import { manifestFolder, type Place, placesOn } from './browsers.ts'
import { launcherFor } from './launcher.ts'

/** The built host, which this file is part of. The built extension is beside it. */
const BUILT_HOST = dirname(fileURLToPath(import.meta.url))
const MANIFEST_NAME = `${NATIVE_HOST_NAME}.json`

/** Copies first and swaps last, so that a failed copy leaves the working version in place. */
async function replaceFolder(source: string, target: string, marker: string): Promise<void> {
  if (!existsSync(join(source, marker))) {
    throw new ToolError(
      'INTERNAL',
      `${join(source, marker)} is missing. Run \`npm run build\`, or install tabreins again.`,
    )
  }
  if (existsSync(target)) {
    if ((await realpath(target)) === (await realpath(source))) return
    if (!existsSync(join(target, marker))) {
      throw new ToolError(
        'PATH_REFUSED',
        `${target} holds something else. Move it, or set TABREINS_HOME to another folder.`,
      )
    }
  }
  const staged = `${target}.${process.pid}.new`
  try {
    await cp(source, staged, { recursive: true })
    await rm(target, { recursive: true, force: true })
    await rename(staged, target)
  } finally {
    await rm(staged, { recursive: true, force: true })
  }
}

/** Copies host and extension into the home folder, where they outlive a package cache. Returns the launcher's path. */
export async function installFiles(home: Home): Promise<string> {
  await mkdir(home.root, { recursive: true, mode: 0o700 })
  await replaceFolder(BUILT_HOST, home.host, 'native-host.js')
  await replaceFolder(join(BUILT_HOST, '..', 'extension'), home.extension, 'manifest.json')
  const parts = { node: process.execPath, script: join(home.host, 'native-host.js'), home: home.root }
  const { name, text } = launcherFor(process.platform, parts)
  await writeFile(join(home.host, name), text, { mode: 0o755 })
  return join(home.host, name)
}

function knownPlaces(): Place[] {
  return placesOn({ platform: process.platform, userHome: homedir(), env: process.env })
}

export function installedBrowsers(): Place[] {
  return knownPlaces().filter(({ dataFolder }) => existsSync(dataFolder))
}

/** Windows browsers look only in the registry, whatever their user data folder. */
export function placesFor(userDataDir: string): Place[] {
  const dataFolder = resolve(userDataDir)
  const own = { browser: dataFolder, dataFolder, folders: [manifestFolder(dataFolder)] }
  return [own, ...knownPlaces().filter(({ registryKey }) => registryKey)]
}

async function writeManifest(folder: string, launcher: string): Promise<string> {
  const manifest = {
    name: NATIVE_HOST_NAME,
    description: 'Connects the tabreins extension to local agents',
    path: launcher,
    type: 'stdio',
    allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
  }
  const file = join(folder, MANIFEST_NAME)
  await mkdir(folder, { recursive: true })
  await writeFile(file, `${JSON.stringify(manifest, null, 2)}\n`)
  return file
}

/** Tells browsers where the launcher is. Returns the files and registry keys written. */
export async function registerHost(places: Place[], launcher: string): Promise<string[]> {
  const written: string[] = []
  for (const { folders, registryKey } of places) {
    for (const folder of folders) written.push(await writeManifest(folder, launcher))
    if (!registryKey) continue
    const key = `${registryKey}\\${NATIVE_HOST_NAME}`
    const manifest = await writeManifest(dirname(launcher), launcher)
    await promisify(execFile)('reg', ['add', key, '/ve', '/t', 'REG_SZ', '/d', manifest, '/f'])
    written.push(key)
  }
  return written
}
