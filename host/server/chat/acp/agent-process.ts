import { type ChildProcess, spawn } from 'node:child_process'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { unescape as percentDecode } from 'node:querystring'
import { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk'
import { Redactor } from '../../../../protocol/redact.ts'
import type { Settings } from '../../../../protocol/settings.ts'
import { expandHome } from '../../../shared/home.ts'
import { type AcpSettings, wellKnownAs } from './detect.ts'
import type { Ending, SpawnRequest } from './supervisor-link.ts'

const KEPT_CHARS = 32_000
const SHOWN_CHARS = 1_000
/** Shorter values are switches such as `1`, and masking them would garble the message. */
const SECRET_CHARS = 4
/** The last output may still be in the pipe when the exit is reported. */
const DRAIN_MS = 100
const THIS_MACHINE = 'localhost,127.0.0.1,::1'
const NODE_TOO_OLD = /module 'node:\w+' does not provide an export|ERR_UNKNOWN_BUILTIN_MODULE/

/** `isOwnFolder` says that `cwd` is an empty folder that we made. */
export type Start = {
  settings: AcpSettings
  network: Settings['chat']
  cwd: string
  isOwnFolder: boolean
  path: string[]
}

export function spawnRequestFor({ settings, network, cwd, isOwnFolder, path }: Start): SpawnRequest {
  const { command, args = [], env = {} } = settings
  const { proxy, noProxy, caFile } = network
  const ours = {
    PATH: path.join(delimiter),
    PWD: cwd,
    HTTPS_PROXY: proxy,
    NO_PROXY: noProxy ? `${noProxy},${THIS_MACHINE}` : proxy && THIS_MACHINE,
    NODE_EXTRA_CA_CERTS: caFile && expandHome(caFile),
    ...wellKnownAs(settings)?.env?.({ env, isOwnFolder }),
  }
  const given = Object.fromEntries(Object.entries(ours).filter(([, value]) => value !== undefined))
  // Windows calls it Path.
  const inherited = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH')
  return { command: expandHome(command), args, cwd, env: { ...Object.fromEntries(inherited), ...given, ...env } }
}

/** What the program is given, and might print. */
export function secretsIn({ settings, network: { proxy } }: Pick<Start, 'settings' | 'network'>): string[] {
  const password = proxy ? new URL(proxy).password : ''
  return [...Object.values(settings.env ?? {}), password, percentDecode(password)]
}

/** An agent's program, run under the supervisor. */
export class AgentProcess {
  readonly stream: Stream
  readonly ended: Promise<Ending>
  /** Masks what the program was started with: its credential, the values in its `env`, and a proxy's password. */
  readonly redactor: Redactor
  readonly #supervisor: ChildProcess
  #output = ''
  #speaksAcp = false

  constructor(request: SpawnRequest, secrets: string[]) {
    this.redactor = new Redactor(secrets, SECRET_CHARS)
    // The built file of bin/agent-supervisor.ts keeps its released name.
    this.#supervisor = spawn(process.execPath, [join(import.meta.dirname, 'agent-keeper.js')], {
      cwd: tmpdir(),
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
      windowsHide: true,
    })
    const { stdin, stdout, stderr } = this.#supervisor
    this.ended = new Promise<Ending>((resolve) => {
      this.#supervisor.once('message', resolve)
      this.#supervisor.on('error', ({ message }) => resolve({ startError: message }))
      this.#supervisor.once('exit', (code, signal) => resolve({ exit: signal ?? `exit code ${code}` }))
    }).then((ending) => delay(DRAIN_MS, ending))
    if (!stdin || !stdout || !stderr) throw new Error('The agent could not be started: too many files are open.')
    this.#supervisor.send(request)
    this.stream = ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout))
    stderr.setEncoding('utf8').on('data', (text: string) => this.#keep(text))
    // A program that is no agent, or was given the wrong arguments, often says so here.
    stdout.on('data', (bytes: Buffer) => {
      this.#speaksAcp ||= bytes.includes('"jsonrpc"')
      if (!this.#speaksAcp) this.#keep(bytes.toString())
    })
  }

  /** The end of its output, to append to an error. Masked before it is cut, so that no part of a secret is left. */
  lastWords(conversation?: Redactor): string {
    const output = this.redactor.redact(stripVTControlCharacters(this.#output))
    const text = (conversation?.redact(output) ?? output).trim().slice(-SHOWN_CHARS).toWellFormed()
    const advice = NODE_TOO_OLD.test(text) ? ' It needs a newer Node.js than it was started with.' : ''
    return text && `${advice}\n\nIts last output:\n${text}`
  }

  end(): void {
    if (this.#supervisor.connected) this.#supervisor.disconnect()
  }

  #keep(text: string): void {
    this.#output = (this.#output + text).slice(-KEPT_CHARS)
  }
}
