// Plain JavaScript, because it runs on a fresh clone before anything is installed.
import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'

const root = new URL('..', import.meta.url)

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // This also runs inside `npm install --global`, whose settings it inherits. Scripts would start a second build.
  execSync('npm install --no-save --include=dev --global=false --ignore-scripts', { cwd: root, stdio: 'inherit' })
}
