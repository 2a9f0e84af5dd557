// Installs the real ACP agents, and runs test/agents against them where only loopback can be reached.

import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { z } from 'zod'
import { provideBrowser, provideXvfb } from '../scripts/lib/provision.ts'
import { ROOT } from '../scripts/lib/root.ts'
import { cached, provideBubblewrap, run } from './sandbox/programs.ts'

const PACKAGES = [
  '@agentclientprotocol/claude-agent-acp',
  '@agentclientprotocol/codex-acp',
  '@google/gemini-cli',
  'opencode-ai',
]

// Asked for no version, npm takes the newest that says it runs on this Node. Codex's needs zstd, and does not say so.
const wanted = PACKAGES.map((name) =>
  name.endsWith('codex-acp') && !('zstdDecompress' in zlib) ? `${name}@2.13.0` : name,
)
const folder = await cached('agents', [wanted, process.version], async (prefix) => {
  await run('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', ...wanted])
  // This script links opencode's program into place.
  await run(process.execPath, [join(prefix, 'node_modules/opencode-ai/postinstall.mjs')])
})
for (const name of PACKAGES) {
  const manifest = readFileSync(join(folder, 'node_modules', name, 'package.json'), 'utf8')
  console.log(
    `${name} ${z.object({ version: z.string() }).parse(JSON.parse(manifest)).version}, on Node ${process.version}`,
  )
}

provideXvfb()
// None of the user's keys or settings may reach an agent.
const env = {
  PATH: process.env.PATH,
  TABREINS_BUILD: process.env.TABREINS_BUILD,
  TABREINS_BROWSER: await provideBrowser(),
  TABREINS_TEST_AGENTS: join(folder, 'node_modules/.bin'),
}
const vitest = [join(ROOT, 'node_modules/.bin/vitest'), 'run', '--config', 'test/agents/vitest.config.ts']
const offline = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent']
const { status } = spawnSync(await provideBubblewrap(), [...offline, ...vitest, ...process.argv.slice(2)], {
  cwd: ROOT,
  env,
  stdio: 'inherit',
})
process.exit(status ?? 1)
