// Builds the first release from this repository's history, and runs test/upgrade with it.

import { ROOT } from '../scripts/lib/root.ts'
import { runOffline } from './sandbox/offline-tests.ts'
import { cached, run } from './sandbox/programs.ts'

const RELEASE = '1e3201e'

const folder = await cached('release', RELEASE, async (checkout) => {
  await run('git', ['clone', '--quiet', '--no-checkout', ROOT, checkout])
  await run('git', ['-C', checkout, 'checkout', '--quiet', RELEASE])
  // npm's own variables point at this checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_.*prefix)/.test(name)),
  )
  await run('npm', ['run', 'build', '--prefix', checkout], env)
})
await runOffline('test/upgrade', { TABREINS_TEST_RELEASE: folder })
