// Installs Wine and Node for Windows, and runs test/windows with them.

import { provideWine } from '../scripts/lib/provision.ts'
import { runOffline } from './sandbox/offline-tests.ts'
import { cached, run } from './sandbox/programs.ts'

const NODE = 'nodejs=20'

provideWine()
const folder = await cached('windows-node', NODE, (prefix) =>
  run('micromamba', [
    'create',
    '-qy',
    '-p',
    prefix,
    '--platform',
    'win-64',
    '--no-deps',
    '--override-channels',
    '-c',
    'conda-forge',
    NODE,
  ]),
)
await runOffline('test/windows', { TABREINS_TEST_WINDOWS_NODE: folder })
