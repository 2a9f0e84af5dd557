import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmod, lstat, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { resolve } from 'node:path'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { RELAY_KEY_VARIABLE } from '../../protocol/relay-link.ts'
import { keyFileOf } from '../client/remote/dial.ts'
import { relay } from '../client/remote/relay.ts'
import { findHome } from '../shared/home.ts'
import { isDeadSocket, SOCKET_PATH_BYTES } from '../shared/unix-socket.ts'

/** What a client gets to show its key in. */
const STRANGER = { ms: 10_000, bytes: 65_536 }

/** An earlier key is kept, so that clients which have a copy go on working. */
async function keyBeside(socket: string): Promise<string> {
  const file = keyFileOf(socket)
  const stats = await lstat(file).catch(() => undefined)
  if (!stats) await writeFile(file, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flag: 'wx' })
  const key = (await readFile(file, 'utf8')).trim()
  if (/^[\da-f]{64}$/.test(key) && (!stats || stats.uid === process.getuid?.())) return key
  throw new Error(`${file} does not hold a key of yours; remove it`)
}

function serve(socket: Socket, key: string): void {
  const timer = setTimeout(() => socket.destroy(), STRANGER.ms)
  const limit = (): unknown => socket.bytesRead > STRANGER.bytes && socket.destroy()
  socket.on('data', limit).on('error', () => {})
  void relay({ input: socket, output: socket }, findHome(), key, () => {
    clearTimeout(timer)
    socket.off('data', limit)
  })
}

async function listen(path: string): Promise<void> {
  try {
    if (process.platform === 'win32') throw new Error('on Windows, give --via a command that runs `tabreins relay`')
    if (Buffer.byteLength(path) > SOCKET_PATH_BYTES) throw new Error('its path is too long; choose a shorter one')
    if ((await lstat(path).catch(() => undefined))?.isSocket() && (await isDeadSocket(path))) await rm(path)
    const key = await keyBeside(path)
    const server = createServer((socket) => serve(socket, key))
    await once(server.listen(path), 'listening')
    await chmod(path, 0o600)
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.close() && process.exit())
  } catch (error) {
    throw new ToolError('PATH_REFUSED', `Cannot listen at ${path}: ${messageOf(error)}.`)
  }
  console.log(
    `Listening at ${path}, until Ctrl+C. A client needs the key in ${keyFileOf(path)}: beside its end of the socket, or in ${RELAY_KEY_VARIABLE}.`,
  )
}

export async function runRelay(flags: { listen?: string }): Promise<void> {
  if (flags.listen !== undefined) return listen(resolve(flags.listen))
  if (process.stdin.isTTY)
    throw new ToolError(
      'INVALID_ARGUMENT',
      'A relay is for another machine to run, as in --via "ssh desktop tabreins relay". Do not give ssh -t.',
    )
  await relay({ input: process.stdin, output: process.stdout }, findHome())
}
