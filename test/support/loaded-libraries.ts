import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Home } from './home.ts'

/** V8's coverage lists the files that ran, and the bundle marks where each of its parts came from. */
export function librariesLoadedBy(home: Home, ...args: string[]) {
  const folder = join(home.folder, `coverage-${args[0]}`)
  spawnSync(process.execPath, [home.cli, ...args], {
    input: '',
    env: { ...home.env, NODE_V8_COVERAGE: folder },
    cwd: home.project,
  })
  const files = readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).result)
    .filter(({ url }) => url.startsWith('file:'))
  const code = files.map(({ url }) => readFileSync(fileURLToPath(url), 'utf8')).join('\n')
  const marks = code.matchAll(/^\/\/(?:#region)? \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)
  return [...new Set([...marks].map(([, name]) => name))].sort()
}
