import { execFileSync } from 'node:child_process'
import { cpSync, lstatSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'

test.each([
  ["npm's temporary clone becomes a folder", '_cacache/tmp/git-cloneAb12', false],
  ["the user's own clone stays", 'code/tabreins', true],
])('a global link to %s', (_, path, staysLink) => {
  const prefix = mkdtempSync(join(tmpdir(), 'tabreins-'))
  onTestFinished(() => rmSync(prefix, { recursive: true }))
  const script = join(prefix, path, 'scripts/mend-global-install.js')
  const destination = join(prefix, 'lib/node_modules/tabreins')
  cpSync(join(ROOT, 'scripts/mend-global-install.js'), script)
  writeFileSync(join(prefix, path, 'package.json'), '{ "type": "module" }')
  mkdirSync(join(destination, '..'), { recursive: true })
  symlinkSync(join(prefix, path), destination)

  execFileSync(process.execPath, [script], { env: { ...process.env, npm_config_prefix: prefix } })

  expect(lstatSync(destination).isSymbolicLink()).toBe(staysLink)
})
