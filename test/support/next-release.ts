import { execFile } from 'node:child_process'
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { inject } from 'vitest'
import { filesIn } from '../../host/setup/install/copy-folder.ts'
import type { Home } from './home.ts'

/** Puts this build in a package cache as release 9.0.0. The function returned runs its setup, and empties the cache. */
export async function nextRelease(home: Home) {
  const cache = join(home.folder, 'cache')
  for (const part of ['host', 'extension'])
    cpSync(join(inject('run').dist, part), join(cache, part), { recursive: true })
  const read = (name) => readFileSync(join(cache, name), 'utf8')
  const [{ version }, { build }] = ['manifest', 'build'].map((name) => JSON.parse(read(`extension/${name}.json`)))
  for (const name of (await filesIn(cache)).filter((name) => /\.js(on)?$/.test(name))) {
    writeFileSync(join(cache, name), read(name).replaceAll(`"${version}"`, '"9.0.0"').replaceAll(build, 'next'))
  }
  return async (profile: string) => {
    const setup = [join(cache, 'host/cli.js'), 'setup', '--user-data-dir', profile]
    await promisify(execFile)(process.execPath, setup, { env: home.env })
    rmSync(cache, { recursive: true })
  }
}
