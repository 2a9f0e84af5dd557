import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises'
import { delimiter, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from '../../scripts/lib/root.ts'

/** What an app needs, by the names that each registry has for it. */
export type Packages = { debian?: string[]; conda?: string[]; npm?: string[] }

/** Where those packages are: a small Debian system, and a conda environment that also holds the npm packages. */
export type Programs = { bubblewrap: string; root: string; prefix: string | undefined }

const CACHE = resolve(process.env.TABREINS_FIELD_CACHE ?? join(ROOT, '.cache/field'))

/** Every sandbox has a shell and its usual commands, and socat to carry requests in. */
const BASE = ['base-files', 'bash', 'coreutils', 'dash', 'findutils', 'grep', 'libc-bin', 'sed', 'socat', 'tzdata']
const MERGED = ['bin', 'sbin', 'lib', 'lib64']

export async function run(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): Promise<void> {
  await promisify(execFile)(command, args, { env, maxBuffer: 2 ** 26 }).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ENOENT') throw cause
    throw new Error(`There is no ${command} on the PATH. The field run needs Debian 12 and micromamba.`, { cause })
  })
}

/** A folder of the cache that `fill` makes once for each `recipe`. One that was left unfinished is made again. */
export async function cached(name: string, recipe: unknown, fill: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(CACHE, `${name}-${createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 8)}`)
  if (existsSync(`${folder}.done`)) return folder
  console.error(`Making ${folder}`)
  await rm(folder, { recursive: true, force: true })
  await mkdir(CACHE, { recursive: true })
  await fill(folder)
  await writeFile(`${folder}.done`, '')
  return folder
}

/** With lists and a status of its own, apt needs no root, and fetches all that the packages depend on. */
async function unpackDebian(packages: string[], root: string): Promise<void> {
  const apt = `${root}.apt`
  for (const folder of ['lists/partial', 'archives/partial']) await mkdir(join(apt, folder), { recursive: true })
  await writeFile(join(apt, 'status'), '')
  const options = [`Dir::State=${apt}`, `Dir::State::status=${apt}/status`, `Dir::Cache=${apt}`, 'Debug::NoLocking=1']
  const flags = ['-qq', ...options.flatMap((option) => ['-o', option])]
  await run('apt-get', [...flags, 'update'])
  await run('apt-get', [...flags, 'install', '--download-only', '--no-install-recommends', ...packages])
  for (const folder of MERGED) {
    await mkdir(join(root, 'usr', folder), { recursive: true })
    await symlink(`usr/${folder}`, join(root, folder))
  }
  const unpack = 'dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink --no-same-owner -C "$2"'
  for (const file of await readdir(join(apt, 'archives')))
    if (file.endsWith('.deb'))
      await run('bash', ['-eo', 'pipefail', '-c', unpack, '-', join(apt, 'archives', file), root])
  await writeFile(join(root, 'etc/passwd'), 'root:x:0:0::/root:/bin/sh\napp:x:1000:1000::/data:/bin/sh\n')
  await writeFile(join(root, 'etc/group'), 'root:x:0:\napp:x:1000:\n')
  await writeFile(join(root, 'etc/hosts'), '127.0.0.1 localhost field\n')
  await rm(apt, { recursive: true })
}

async function createEnvironment({ conda = [], npm }: Packages, prefix: string): Promise<void> {
  await run('micromamba', ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...conda])
  if (!npm) return
  const env = { ...process.env, PATH: `${prefix}/bin${delimiter}${process.env.PATH}` }
  await run('npm', ['install', '--global', '--prefix', prefix, '--ignore-scripts', '--no-audit', ...npm], env)
}

function provideEnvironment(packages: Packages): Promise<string> {
  return cached('conda', packages, (prefix) => createEnvironment(packages, prefix))
}

export async function provideBubblewrap(): Promise<string> {
  return join(await provideEnvironment({ conda: ['bubblewrap'] }), 'bin/bwrap')
}

/** Installs into the cache whatever is not there yet. Nothing outside the cache changes. */
export async function providePrograms({ debian = [], conda, npm }: Packages): Promise<Programs> {
  const system = [...BASE, ...debian]
  return {
    bubblewrap: await provideBubblewrap(),
    root: await cached('debian', system, (root) => unpackDebian(system, root)),
    prefix: conda && (await provideEnvironment({ conda, npm })),
  }
}
