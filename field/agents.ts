// Installs the real agents, and runs test/agents against them where only loopback can be reached.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { z } from 'zod'
import { runOffline } from './sandbox/offline-tests.ts'
import { cached, run } from './sandbox/programs.ts'

const PACKAGES = [
  '@agentclientprotocol/claude-agent-acp',
  '@agentclientprotocol/codex-acp',
  '@anthropic-ai/claude-code',
  '@google/gemini-cli',
  '@openai/codex',
  'opencode-ai',
]

// Asked for no version, npm takes the newest that says it runs on this Node. Codex's needs zstd, and does not say so.
const wanted = PACKAGES.map((name) =>
  name.endsWith('codex-acp') && !('zstdDecompress' in zlib) ? `${name}@2.13.0` : name,
)
const folder = await cached('agents', [wanted, process.version], async (prefix) => {
  await run('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', ...wanted])
  // These link a program into place.
  for (const script of ['opencode-ai/postinstall.mjs', '@anthropic-ai/claude-code/install.cjs'])
    await run(process.execPath, [join(prefix, 'node_modules', script)])
})
for (const name of PACKAGES) {
  const manifest = readFileSync(join(folder, 'node_modules', name, 'package.json'), 'utf8')
  console.log(
    `${name} ${z.object({ version: z.string() }).parse(JSON.parse(manifest)).version}, on Node ${process.version}`,
  )
}

await runOffline('test/agents', { TABREINS_TEST_AGENTS: join(folder, 'node_modules/.bin') })
