import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { ROOT } from './root.ts'

/** Runs the compiler, which prints its own errors. Returns whether it found none. */
export function tsc(...args: string[]): boolean {
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc')
  return spawnSync(process.execPath, [compiler, ...args], { cwd: ROOT, stdio: 'inherit' }).status === 0
}
