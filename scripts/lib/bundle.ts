import { chmod } from 'node:fs/promises'
import { join } from 'node:path'
import { build } from 'vite'
import { markBuild } from './mark-build.ts'
import { ROOT } from './root.ts'

/** Writes `extension/` and `host/` under `folder`. */
export async function bundle(folder: string): Promise<void> {
  const configs = { extension: 'vite.config.ts', host: 'vite.host.config.ts' }
  for (const [part, config] of Object.entries(configs)) {
    await build({ configFile: join(ROOT, config), logLevel: 'warn', build: { outDir: join(folder, part) } })
  }
  await markBuild(join(folder, 'extension'))
  await chmod(join(folder, 'host/cli.js'), 0o755)
}
