import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises'
import { type AddressInfo, connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import type { Programs } from './programs.ts'

export type Server = { url: string; stop(): Promise<void> }

const START_MS = 120_000
/** A request that comes while a server is starting may never be answered. */
const PROBE_MS = 5_000

/**
 * Runs an app's programs where they can do no harm, whatever is clicked. They have a network of their own with only
 * loopback, see none of the machine's files, and can write only to `folder`, which they know as /data.
 */
export class Sandbox {
  readonly folder: string
  readonly #programs: Programs

  constructor(programs: Programs, folder: string) {
    this.#programs = programs
    this.folder = folder
  }

  #arguments(script: string, variables: Record<string, string> = {}): string[] {
    const { root, prefix } = this.#programs
    const path = [...(prefix ? [`${prefix}/bin`] : []), '/usr/bin', '/usr/sbin'].join(':')
    const env = { PATH: path, HOME: '/data', USER: 'app', LANG: 'C.UTF-8', ...variables }
    return [
      ...['--unshare-all', '--die-with-parent', '--new-session', '--uid', '1000', '--gid', '1000'],
      ...['--hostname', 'field', '--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
      ...['usr', 'var', 'bin', 'sbin', 'lib', 'lib64'].flatMap((top) => ['--ro-bind', join(root, top), `/${top}`]),
      // A conda environment works only at the path where it was made.
      ...(prefix ? ['--ro-bind', prefix, prefix] : []),
      ...['--bind', this.folder, '/data', '--bind', join(this.folder, 'etc'), '/etc', '--chdir', '/data', '--clearenv'],
      ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
      ...['bash', '-eo', 'pipefail', '-c', script],
    ]
  }

  /** Makes the folder, with these files by their paths in /data. Its `etc` starts as Debian's, and is /etc too. */
  async create(files: Record<string, string>): Promise<void> {
    await cp(join(this.#programs.root, 'etc'), join(this.folder, 'etc'), { recursive: true, verbatimSymlinks: true })
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(this.folder, path)), { recursive: true })
      await writeFile(join(this.folder, path), text)
    }
  }

  /** Gives what the script printed. It shares only files with a running server, so it reaches one by a socket file. */
  async run(script: string): Promise<string> {
    const running = promisify(execFile)(this.#programs.bubblewrap, this.#arguments(script), { maxBuffer: 2 ** 26 })
    const { stdout } = await running.catch((cause: { stdout: string; stderr: string }) => {
      throw new Error(`This failed:\n${script}\n${cause.stdout.slice(-2_000)}${cause.stderr.slice(-2_000)}`)
    })
    return stdout
  }

  /** Runs a script that serves HTTP on 127.0.0.1:$PORT, until `readyPath` answers on the same port of this machine. */
  async serve(script: string, readyPath: string): Promise<Server> {
    const socket = join(this.folder, 'http.sock')
    const door = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
      pipeline(client, connect({ path: socket, allowHalfOpen: true }), client, () => client.destroy())
    })
    await once(door.listen(0, '127.0.0.1'), 'listening')
    const PORT = String((door.address() as AddressInfo).port)
    const url = `http://127.0.0.1:${PORT}`
    const logPath = join(this.folder, 'server.log')
    const log = await open(logPath, 'w')
    const relay = 'socat -t 60 UNIX-LISTEN:/data/http.sock,fork,backlog=128 TCP:127.0.0.1:$PORT,nodelay 2>/dev/null &'
    const child = spawn(this.#programs.bubblewrap, this.#arguments(`${relay}\n${script}`, { PORT, URL: url }), {
      stdio: ['ignore', log.fd, log.fd],
    })
    const exited = once(child, 'exit')
    await log.close()

    // The kernel ends every process of the sandbox with its first one.
    async function stop(): Promise<void> {
      door.close()
      child.kill('SIGKILL')
      await exited
      await rm(socket, { force: true })
    }

    const giveUpAt = Date.now() + START_MS
    while (!(await answers(url + readyPath))) {
      if (child.exitCode !== null || Date.now() > giveUpAt) {
        await stop()
        throw new Error(`This did not start:\n${script}\n${(await readFile(logPath, 'utf8')).slice(-3_000)}`)
      }
      await delay(200)
    }
    return { url, stop }
  }
}

async function answers(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(PROBE_MS) })
    await response.arrayBuffer()
    return response.status < 400
  } catch {
    return false
  }
}
