// `npm install --global GIT_URL` puts a link to its temporary clone where the package is to go, unpacks into that link,
// deletes the clone and reports success (https://github.com/npm/cli/issues/3692). This puts the folder back.
import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

const clone = realpathSync(new URL('..', import.meta.url))

if (/_cacache[\\/]tmp[\\/]git-clone/.test(clone)) {
  const destination = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'tabreins')
  if (existsSync(destination) && realpathSync(destination) === clone) {
    unlinkSync(destination)
    mkdirSync(destination)
  }
}
