import { execFileSync } from 'node:child_process'
import { cpSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import { scratchFolder } from './support/scratch.ts'

test.each([
  ["npm's temporary clone becomes a folder", '_cacache/tmp/git-cloneAb12', false],
  ["the user's own clone stays", 'code/tabreins', true],
])('a global link to %s', (_, path, staysLink) => {
  const prefix = scratchFolder()
  const script = join(prefix, path, 'scripts/mend-global-install.js')
  const destination = join(prefix, 'lib/node_modules/tabreins')
  cpSync(join(ROOT, 'scripts/mend-global-install.js'), script)
  writeFileSync(join(prefix, path, 'package.json'), '{ "type": "module" }')
  mkdirSync(join(destination, '..'), { recursive: true })
  symlinkSync(join(prefix, path), destination)

  execFileSync(process.execPath, [script], { env: { ...process.env, npm_config_prefix: prefix } })

  expect(lstatSync(destination).isSymbolicLink()).toBe(staysLink)
})
