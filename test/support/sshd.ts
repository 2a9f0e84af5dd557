import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { inject, onTestFinished } from 'vitest'
import type { Home } from './home.ts'

/** A real sshd on loopback, with keys of its own. `via` runs a relay in `home` through it, and `cut` breaks the wire. */
export async function startSshd(home: Home) {
  const { sshd } = inject('run')
  if (!sshd) throw new Error("This test needs OpenSSH's server. Install it; it need not run.")
  const at = (name) => join(home.folder, 'ssh', name)
  await mkdir(at(''))
  // As root, it wants this empty folder.
  if (process.platform === 'linux' && process.getuid() === 0) await mkdir('/run/sshd', { recursive: true })
  for (const key of ['host', 'user'])
    await promisify(execFile)('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)])
  await writeFile(at('known'), `desktop ${await readFile(at('host.pub'), 'utf8')}`)
  await writeFile(at('banner'), 'Authorised users only\n')
  await writeFile(
    at('server'),
    `HostKey ${at('host')}\nAuthorizedKeysFile ${at('user.pub')}\nStrictModes no\nPasswordAuthentication no
    KbdInteractiveAuthentication no\nPermitUserRC no\nBanner ${at('banner')}\nSetEnv HOME=${at('')}\n`,
  )

  const wires = new Set<Socket>()
  const server = createServer((socket) => {
    const child = spawn(sshd, ['-i', '-e', '-f', at('server')], { stdio: ['pipe', 'pipe', 'ignore'] })
    wires.add(socket.on('error', () => {}).on('close', () => child.stdin.end()))
    child.stdout.pipe(socket).pipe(child.stdin.on('error', () => {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const cut = () => {
    for (const wire of wires) wire.destroy()
  }
  onTestFinished(() => {
    cut()
    server.close()
  })

  await writeFile(
    at('client'),
    `HostName 127.0.0.1\nPort ${server.address().port}\nUser ${userInfo().username}\nIdentityFile ${at('user')}
    IdentitiesOnly yes\nIdentityAgent none\nHostKeyAlias desktop\nUserKnownHostsFile ${at('known')}\nBatchMode yes\n`,
  )
  // A login script may print something first.
  const relay = `printf Welcome; TABREINS_HOME=${home.path} ${process.execPath} ${home.cli} relay`
  return { via: `ssh -F ${at('client')} desktop '${relay}'`, cut }
}
