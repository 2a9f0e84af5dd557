import { spawn } from 'node:child_process'
import { readFile, stat } from 'node:fs/promises'
import { connect, Socket } from 'node:net'
import { RELAY_KEY_VARIABLE } from '../../../protocol/relay-link.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { expandHome } from '../../shared/home.ts'
import type { Streams } from '../../transport/line-link.ts'

export type Line = Streams & {
  key?: string
  /** What is known of why it has failed. */
  complaint(): string
  /** An idle line does not keep its process alive. */
  keepProcessAlive(isWanted: boolean): void
  close(): void
}

const COMPLAINT_CHARS = 400

export function keyFileOf(socket: string): string {
  return `${socket}.key`
}

async function toSocket(path: string): Promise<Line> {
  const key = process.env[RELAY_KEY_VARIABLE] ?? (await readFile(keyFileOf(path), 'utf8').catch(() => undefined))
  let complaint = ''
  const socket = connect(path).on('error', ({ message }) => {
    complaint = message
  })
  return {
    input: socket,
    output: socket,
    key: key?.trim(),
    complaint: () => complaint,
    keepProcessAlive: (isWanted) => void (isWanted ? socket.ref() : socket.unref()),
    close: () => void socket.destroy(),
  }
}

function toCommand(command: string): Line {
  // Windows would look for the program in the project first.
  const env = { ...process.env, NoDefaultCurrentDirectoryInExePath: '1' }
  // In a group of its own, so that Ctrl+C cancels the call and does not cut the link.
  const child = spawn(command, { env, shell: true, windowsHide: true, detached: process.platform !== 'win32' })
  let printed = ''
  child.on('error', () => {}).unref()
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text).slice(-COMPLAINT_CHARS)
  })
  const pipes = [child.stdin, child.stdout, child.stderr]
  return {
    input: child.stdout,
    output: child.stdin,
    complaint: () => clip(foldSpace(printed), COMPLAINT_CHARS),
    keepProcessAlive: (isWanted) => {
      for (const pipe of pipes) if (pipe instanceof Socket) isWanted ? pipe.ref() : pipe.unref()
    },
    close: () => {
      for (const pipe of pipes) pipe.destroy()
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
      if (process.platform === 'win32') child.kill()
      else process.kill(-child.pid)
    },
  }
}

/** `via` is the path of a relay's socket, or a command line that runs a relay. */
export async function dial(via: string): Promise<Line> {
  const path = expandHome(via)
  return (await stat(path).catch(() => undefined))?.isSocket() ? toSocket(path) : toCommand(via)
}
