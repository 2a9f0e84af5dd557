// This file is all that a subcommand loads before its call is made, so it uses no library, not even zod. It reads only
// what a host of its own release has written.

import { readdirSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { HostRecord } from '../../../protocol/client-link.ts'
import type { CommandNews, CommandRequest } from '../../../protocol/command-link.ts'
import { findHome } from '../../shared/home.ts'
import { VERSION } from '../../shared/version.ts'

/** A host that hangs is left to the whole command line, which says so. */
const TAKE_UP_MS = 3_000
/** These have work of their own, or may be asked why the host does not answer. */
const NO_TOOLS = /^(-|(mcp|relay|doctor|setup|uninstall|launch|config|secret|history|test|export|end|help)$)/

/** The one host that the command can mean, and what to ask of it. */
function offerOf(words: string[]): [HostRecord, CommandRequest] | undefined {
  try {
    const { run } = findHome()
    const [host, another] = readdirSync(run)
      .filter((name) => name.endsWith('.json'))
      .map((name): HostRecord => JSON.parse(readFileSync(join(run, name), 'utf8')))
      .filter(({ isolatedSince }) => (isolatedSince !== undefined) === words.includes('--isolated'))
    if (!host?.runsCommands || host.release !== VERSION || another) return undefined
    return [host, { words, workingDirectory: process.cwd(), userHome: homedir() }]
  } catch {
    return undefined
  }
}

function exchange({ socket: path, token }: HostRecord, request: CommandRequest): Promise<CommandNews> {
  const news: CommandNews = {}
  const socket = connect(path).setEncoding('utf8').setTimeout(TAKE_UP_MS)
  const headers = `Connection: Upgrade\r\nUpgrade: command\r\nAuthorization: Bearer ${token}\r\nHost: localhost`
  socket.write(`GET / HTTP/1.1\r\n${headers}\r\n\r\n${JSON.stringify(request)}\n`)
  const sendLine = (): unknown => socket.write('\n')
  let unfinished = ''
  socket.on('data', (text: string) => {
    const lines = (unfinished + text).split('\n')
    unfinished = lines.pop() ?? ''
    for (const line of lines.filter((one) => one.startsWith('{'))) {
      const latest: CommandNews = JSON.parse(line)
      Object.assign(news, latest)
      if (!latest.sending) continue
      socket.setTimeout(0)
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, sendLine)
      sendLine()
    }
  })
  socket.on('timeout', () => socket.destroy()).on('error', () => {})
  return new Promise((resolve) => socket.on('close', () => resolve(news)))
}

/** Has a running host do a tool's subcommand. Returns false if nothing was done. */
export async function runInHost(words: string[]): Promise<boolean> {
  if (NO_TOOLS.test(words[0] ?? '-') || process.env.TABREINS_VIA) return false
  const offer = offerOf(words)
  const news = offer && (await exchange(...offer))
  if (!news?.sending) return false
  const printed = news.done ?? (await (await import('./run-tool.ts')).finish(news.sending, news))
  process.stdout.write(`${printed.text}\n`)
  process.exitCode = printed.exitCode
  return true
}
