import { existsSync, readdirSync } from 'node:fs'
import { chmod, mkdir, readFile, realpath, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { BUILD_FILE } from '../../../protocol/identity.ts'
import type { Home } from '../../shared/home.ts'
import { searchPath } from '../../shared/setup-record.ts'
import { systemCode } from '../../shared/system-error.ts'
import { compareVersions, VERSION } from '../../shared/version.ts'
import { thisMachine } from './browsers.ts'
import { copyOver, filesIn, putFile, removeAllBut } from './copy-folder.ts'
import { DISPLACED_FILE } from './displaced-keys.ts'
import { firstMissing, INSTALLED_FILE, type Installed, readInstalled } from './installed.ts'
import { commandPath, launcherPath, SCRIPT_NAMES, scriptsFor } from './launcher.ts'
import { nodePlaces } from './node-places.ts'
import { MANIFEST_NAME } from './registration.ts'

/** The built host, which this file is part of. The built extension is beside it. */
const BUILT_HOST = import.meta.dirname
const BUILT_EXTENSION = join(BUILT_HOST, '..', 'extension')
/** Written into each folder before anything else, so that a copy that broke off is still known as ours. */
const OWN_MARK = '.tabreins'

function isOurs(folder: string): boolean {
  return [OWN_MARK, 'native-host.js', 'service-worker-loader.js'].some((name) => existsSync(join(folder, name)))
}

async function claim(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true })
  if (!isOurs(folder) && readdirSync(folder).length > 0) {
    throw new ToolError(
      'PATH_REFUSED',
      `${folder} holds something else. Move it, or set TABREINS_HOME to another folder.`,
    )
  }
  await putFile(join(folder, OWN_MARK), '')
}

async function writeScripts(home: Home): Promise<void> {
  const machine = thisMachine()
  const parts = { node: process.execPath, home: home.root, places: nodePlaces(machine, await searchPath(home)) }
  const { launcher, command } = scriptsFor(machine.platform, parts)
  for (const [file, text] of [
    [launcherPath(home), launcher],
    [commandPath(home), command],
  ] as const) {
    await putFile(file, text)
    await chmod(file, 0o755)
  }
}

async function copyBuild(home: Home): Promise<void> {
  const before = await readInstalled(home)
  const files = await filesIn(BUILT_HOST)
  const changes = [
    await copyOver(BUILT_HOST, home.host, 'native-host.js'),
    await copyOver(BUILT_EXTENSION, home.extension, BUILD_FILE),
  ]
  const earlier = (changes[0] ? before?.files : before?.earlier) ?? []
  await removeAllBut(home.host, [
    ...files,
    ...earlier,
    ...SCRIPT_NAMES,
    OWN_MARK,
    INSTALLED_FILE,
    MANIFEST_NAME,
    DISPLACED_FILE,
  ])
  await removeAllBut(home.extension, [...(await filesIn(BUILT_EXTENSION)), OWN_MARK])
  const extension = await readFile(join(home.extension, BUILD_FILE), 'utf8')
  const installed: Installed = { version: 1, release: VERSION, extension, files, earlier }
  const file = join(home.host, INSTALLED_FILE)
  // Running hosts leave when this file is new, so it is left alone unless something has changed.
  if (changes.includes(true) || before?.extension !== extension) await writeFile(file, JSON.stringify(installed))
}

/** Copies host and extension into the home folder, where they outlive a package cache. Returns the launcher's path. */
export async function installFiles(home: Home): Promise<string> {
  const isOwnCopy = (await realpath(home.host).catch(() => '')) === (await realpath(BUILT_HOST))
  const missing = isOwnCopy
    ? await firstMissing(home)
    : [join(BUILT_HOST, 'native-host.js'), join(BUILT_EXTENSION, BUILD_FILE)].find((file) => !existsSync(file))
  if (missing) {
    const fix = isOwnCopy
      ? 'This copy cannot repair itself: run `tabreins setup` from the package.'
      : 'Run `npm run build`, or install tabreins again.'
    throw new ToolError('INTERNAL', `${missing} is missing. ${fix}`)
  }
  try {
    await mkdir(home.root, { recursive: true, mode: 0o700 })
    for (const folder of [home.host, home.extension]) await claim(folder)
    await writeScripts(home)
    if (!isOwnCopy) await copyBuild(home)
  } catch (error) {
    if (!systemCode(error)) throw error
    const message = `Cannot install into ${home.root} (${messageOf(error)}). Make it writable, or set TABREINS_HOME to another folder.`
    throw new ToolError('PATH_REFUSED', message)
  }
  return launcherPath(home)
}

/** For `launch`, which any client may run: an old one must not undo an upgrade. */
export async function installUnlessNewer(home: Home): Promise<string> {
  const { release = VERSION } = (await readInstalled(home)) ?? {}
  return compareVersions(release, VERSION) > 0 && existsSync(launcherPath(home))
    ? launcherPath(home)
    : installFiles(home)
}

/** Returns the folders that it removed. */
export async function removeFiles(home: Home): Promise<string[]> {
  const folders = [home.host, home.extension].filter(isOurs)
  // On Windows a running host holds its folder until it has noticed that it is gone.
  for (const folder of folders)
    await rm(folder, { recursive: true, force: true, maxRetries: 6 }).catch((error: unknown) => {
      // The batch file that runs this goes only once it has ended. An empty folder stays then.
      if (systemCode(error) !== 'ENOTEMPTY' || isOurs(folder)) throw error
    })
  return folders
}
