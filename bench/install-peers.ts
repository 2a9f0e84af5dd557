import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/lib/root.ts'

const PEER_VERSIONS: Record<string, string> = {
  '@playwright/mcp': '0.0.86',
  'chrome-devtools-mcp': '1.13.0',
  'agent-browser': '0.41.2',
}

const FOLDER = join(ROOT, '.cache/peers', Object.values(PEER_VERSIONS).join('_'))

export function peerFile(path: string): string {
  return join(FOLDER, 'node_modules', path)
}

/** Outside our own dependencies, and without their install scripts, which download browsers. */
export function installPeers(): void {
  if (existsSync(peerFile('.package-lock.json'))) return
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PEER_VERSIONS }))
  execSync('npm install --ignore-scripts --no-audit --no-fund --loglevel=error', { cwd: FOLDER, stdio: 'inherit' })
}
