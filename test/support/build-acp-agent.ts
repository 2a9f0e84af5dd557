import { join } from 'node:path'
import { build } from 'vite'

/** Bundles the scripted agent as agent.mjs in `outDir`. */
export async function buildAcpAgent(outDir: string) {
  const ssr = join(import.meta.dirname, 'acp-agent.ts')
  const options = { ssr, outDir, rolldownOptions: { output: { entryFileNames: 'agent.mjs' } } }
  await build({ configFile: false, logLevel: 'error', ssr: { noExternal: true }, build: options })
}
