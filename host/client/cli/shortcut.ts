// This file is all that a subcommand loads before its call is made, so it uses no library, not even zod. It reads only
// what a host of its own release has written.

import { readdirSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { HostRecord } from '../../../protocol/client-link.ts'
import type { CommandNews, CommandRequest } from '../../../protocol/command-link.ts'
import { findHome } from '../../shared/home.ts'
import { VERSION } from '../../shared/version.ts'

/** A host that hangs is left to the whole command line, which says so. */
const TAKE_UP_MS = 3_000
/** These have work of their own, or may be asked why the host does not answer. */
const NO_TOOLS = /^(-|(mcp|relay|doctor|setup|uninstall|launch|config|secret|history|test|export|end|help)$)/

/** A host that has the conversation, most likely. Any will do: it looks for the right one as the command would. */
function chooseHost(words: string[]): HostRecord | undefined {
  const { run } = findHome()
  try {
    return readdirSync(run)
      .filter((name) => name.endsWith('.json'))
      .map((name): HostRecord => JSON.parse(readFileSync(join(run, name), 'utf8')))
      .find(
        ({ runsCommands, release, isolatedSince }) =>
          runsCommands && release === VERSION && (isolatedSince !== undefined) === words.includes('--isolated'),
      )
  } catch {
    return undefined
  }
}

function exchange({ socket: path, token }: HostRecord, request: CommandRequest): Promise<CommandNews> {
  const news: CommandNews = {}
  const socket = connect(path).setEncoding('utf8').setTimeout(TAKE_UP_MS)
  const headers = `Connection: Upgrade\r\nUpgrade: command\r\nAuthorization: Bearer ${token}\r\nHost: localhost`
  socket.write(`GET / HTTP/1.1\r\n${headers}\r\n\r\n${JSON.stringify(request)}\n`)
  const cancel = (): unknown => socket.write('\n')
  let unfinished = ''
  socket.on('data', (text: string) => {
    const lines = (unfinished + text).split('\n')
    unfinished = lines.pop() ?? ''
    for (const line of lines.filter((one) => one.startsWith('{'))) {
      const latest: CommandNews = JSON.parse(line)
      Object.assign(news, latest)
      if (!latest.sending) continue
      socket.setTimeout(0)
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, cancel)
    }
  })
  socket.on('timeout', () => socket.destroy()).on('error', () => {})
  return new Promise((resolve) => socket.on('close', () => resolve(news)))
}

/** Has a running host do a tool's subcommand. Returns false if nothing was done. */
export async function runInHost(words: string[]): Promise<boolean> {
  if (NO_TOOLS.test(words[0] ?? '-') || process.env.TABREINS_VIA) return false
  const host = chooseHost(words)
  if (!host) return false
  const request = { words, workingDirectory: process.cwd(), userHome: homedir(), temporaryFolder: tmpdir() }
  const { sending, progress, done } = await exchange(host, request)
  const printed = done ?? (sending && (await (await import('./run-tool.ts')).afterLoss(sending, progress)))
  if (!printed) return false
  process.stdout.write(`${printed.text}\n`)
  process.exitCode = printed.exitCode
  return true
}
