import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { chmod, mkdir, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { basename, dirname, join } from 'node:path'
import type { Duplex } from 'node:stream'
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { type WebSocket, WebSocketServer } from 'ws'
import { CLIENT_MESSAGE_BYTES, type HostRecord } from '../../../protocol/client-link.ts'
import { LINK_VERSION } from '../../../protocol/identity.ts'
import type { Home } from '../../shared/home.ts'
import { type FoundHostRecord, readHostRecords } from '../../shared/host-records.ts'
import { isSameSecret } from '../../shared/same-secret.ts'
import { isDeadSocket, SOCKET_PATH_BYTES } from '../../shared/unix-socket.ts'
import { VERSION } from '../../shared/version.ts'

/** Runs a subcommand of `tabreins`. That is a client's work, so the entry point hands it in. */
export type ServeCommand = (stream: Duplex) => Promise<void>

export type LocalServer = {
  readonly name: string
  /** False once something, such as a cleaner of /tmp, has removed its socket or its record. */
  readonly canBeFound: boolean
  rename(name: string): void
  close(): Promise<void>
}

const FAREWELL_MS = 500

function spareFolder(id: string): string {
  return `/tmp/tabreins-${id}`
}

async function socketPath(home: Home, id: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\tabreins-${id}`
  const inHome = join(home.run, `${id}.sock`)
  if (Buffer.byteLength(inHome) <= SOCKET_PATH_BYTES) return inHome
  // Not recursive, so that this fails if someone else made the folder.
  await mkdir(spareFolder(id), { mode: 0o700 })
  return join(spareFolder(id), 'host.sock')
}

async function removeTraces({ file, socket }: Pick<FoundHostRecord, 'file' | 'socket'>): Promise<void> {
  const id = basename(file, '.json')
  await rm(file, { force: true })
  await rm(join(dirname(file), `${id}.sock`), { force: true })
  if (dirname(socket) === spareFolder(id)) await rm(spareFolder(id), { force: true, recursive: true })
}

async function removeIfDead(record: FoundHostRecord): Promise<void> {
  if (await isDeadSocket(record.socket)) await removeTraces(record)
}

/** Takes clients that know the token, on a Unix socket or named pipe, and writes both to its host record. */
export async function listenLocally(
  home: Home,
  profile: Pick<HostRecord, 'name' | 'profileId' | 'browser' | 'launcherPid' | 'isolatedSince'>,
  onClient: (socket: WebSocket) => void,
  onCommand?: ServeCommand,
): Promise<LocalServer> {
  await mkdir(home.run, { recursive: true, mode: 0o700 })
  await chmod(home.run, 0o700)
  await Promise.allSettled((await readHostRecords(home)).map(removeIfDead))

  const id = randomBytes(6).toString('hex')
  const token = randomBytes(32).toString('hex')
  const socket = await socketPath(home, id)
  const clients = new WebSocketServer({ noServer: true, maxPayload: CLIENT_MESSAGE_BYTES })
  const server = createServer((_request, response) => response.writeHead(426).end())
  server.on('upgrade', (request, stream, head) => {
    if (isSameSecret(request.headers.authorization ?? '', `Bearer ${token}`)) {
      if (request.headers.upgrade !== 'command' || !onCommand)
        return clients.handleUpgrade(request, stream, head, onClient)
      stream.on('error', () => {}).unshift(head)
      onCommand(stream).catch(() => stream.destroy())
    } else {
      stream.on('error', () => {}).end('HTTP/1.1 401 Unauthorized\r\nConnection: close\r\n\r\n', () => stream.destroy())
    }
  })
  await once(server.listen(socket), 'listening')

  const file = join(home.run, `${id}.json`)
  const record: HostRecord = {
    version: 1,
    linkVersion: LINK_VERSION,
    release: VERSION,
    ...profile,
    runsCommands: onCommand && true,
    pid: process.pid,
    socket,
    token,
  }
  await writeFile(file, JSON.stringify(record), { mode: 0o600, flag: 'wx' })

  return {
    get name(): string {
      return record.name
    },
    get canBeFound(): boolean {
      return existsSync(file) && (process.platform === 'win32' || existsSync(socket))
    },
    // In one step, so that no client reads half a file, and `close` cannot come between.
    rename(name: string): void {
      if (!server.listening) return
      writeFileSync(`${file}.new`, JSON.stringify({ ...record, name }), { mode: 0o600 })
      renameSync(`${file}.new`, file)
      record.name = name
    },
    async close(): Promise<void> {
      server.close()
      await removeTraces({ file, socket })
      // Answers to calls that have just failed go out before the connections close.
      await nextTurn()
      for (const client of clients.clients) client.close()
      await Promise.race([new Promise((resolve) => clients.close(resolve)), delay(FAREWELL_MS)])
    },
  }
}
