import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { provideBrowser, provideSshd, provideXvfb } from '../../scripts/lib/provision.ts'
import { ROOT } from '../../scripts/lib/root.ts'
import { provideBubblewrap } from './programs.ts'

/** Runs the tests in `folder` where only loopback can be reached, and with none of the user's keys or settings. */
export async function runOffline(folder: string, variables: Record<string, string>): Promise<void> {
  // Nothing can be installed in there.
  provideXvfb()
  provideSshd()
  const { PATH, NO_COLOR, TABREINS_BUILD } = process.env
  const env = { PATH, NO_COLOR, TABREINS_BUILD, TABREINS_BROWSER: await provideBrowser(), ...variables }
  const vitest = [join(ROOT, 'node_modules/.bin/vitest'), 'run', '--config', `${folder}/vitest.config.ts`]
  const offline = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent']
  const { status } = spawnSync(await provideBubblewrap(), [...offline, ...vitest, ...process.argv.slice(2)], {
    cwd: ROOT,
    env,
    stdio: 'inherit',
  })
  process.exitCode = status ?? 1
}
