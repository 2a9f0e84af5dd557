import { join } from 'node:path'
import { setTimeout as delay, setImmediate } from 'node:timers/promises'
import {
  type AuthMethod,
  type ClientConnection,
  client,
  type McpServer,
  PROTOCOL_VERSION,
  RequestError,
  type SessionModeState,
} from '@agentclientprotocol/sdk'
import { CREDENTIAL_VARIABLE } from '../../../../protocol/client-link.ts'
import { messageOf, ToolError } from '../../../../protocol/errors.ts'
import { LIMITS } from '../../../../protocol/limits.ts'
import { VERSION } from '../../../shared/version.ts'
import type { AgentDeps, Turn } from '../agent.ts'
import { AgentProcess, type Start, secretsIn, spawnRequestFor } from './agent-process.ts'
import { briefing } from './briefing.ts'
import { wellKnownAs } from './detect.ts'
import {
  AUTH_REQUIRED,
  describeEnding,
  describeLackOfTools,
  describeRefusal,
  describeSignIn,
  STOP_NOTICES,
} from './failures.ts'
import { TurnRelay, UNANSWERED } from './turn-relay.ts'
import { tokensOf } from './usage.ts'

/** When a pipe breaks, word of the exit, which says more, is just behind. */
const EXIT_NEWS_MS = 500
/** An agent may answer before the MCP server that it has started reaches us. */
const TOOLS_NEWS_MS = 1_500

type Deps = AgentDeps & Start

/** One run of an agent's program, with one ACP session and one credential. */
export class AcpSession {
  readonly #deps: Deps
  readonly #credential: string
  readonly #process: AgentProcess
  readonly #connection: ClientConnection
  #id: string | undefined
  #authMethods: AuthMethod[] = []
  #relay: TurnRelay | undefined
  #modes: SessionModeState | null | undefined
  #isBriefed = false
  #hasPrompted = false
  readonly #toolsStarted = new AbortController()
  #whyClosed: string | undefined

  constructor(deps: Deps) {
    this.#deps = deps
    const { conversation, credentials, settings } = deps
    this.#credential = credentials.issue({
      conversation,
      isInTurn: () => this.#relay?.turn.signal.aborted === false,
      onPresented: () => this.#toolsStarted.abort(),
    })
    this.#process = new AgentProcess(spawnRequestFor(deps), [this.#credential, ...secretsIn(deps)])
    this.#connection = client({ name: 'tabreins' })
      .onNotification('session/update', ({ params }) => {
        if (params.sessionId === this.#id) this.#relay?.update(params.update)
      })
      .onRequest('session/request_permission', ({ params }) => this.#relay?.ask(params) ?? UNANSWERED)
      .connect(this.#process.stream)
    void this.#process.ended.then((ending) => this.close(describeEnding(ending, settings)))
  }

  get isOpen(): boolean {
    return !this.#connection.signal.aborted
  }

  async run(turn: Turn): Promise<void> {
    try {
      this.#id ??= await this.#start(turn.signal)
      if (!turn.signal.aborted) await this.#prompt(this.#id, turn)
    } catch (error) {
      const message = this.#process.redactor.redact(await this.#explain(error, turn))
      // A program reads its sign-in when it starts, so only a new one will see the user's.
      if (this.#id === undefined || (error instanceof RequestError && error.code === AUTH_REQUIRED)) this.close()
      throw new Error(message)
    }
    const signal = AbortSignal.any([this.#toolsStarted.signal, turn.signal])
    await delay(TOOLS_NEWS_MS, undefined, { signal }).catch(() => {})
    if (signal.aborted) return
    // It would answer as if there were no browser. Only a new process reads its settings again.
    this.close()
    throw new Error(describeLackOfTools(this.#deps.settings))
  }

  close(why: string = 'The agent was stopped.'): void {
    this.#whyClosed ??= why
    this.#deps.credentials.revoke(this.#credential)
    this.#connection.close()
    this.#process.end()
  }

  async #start(signal: AbortSignal): Promise<string> {
    const { agent } = this.#connection
    const giveUp = (): void =>
      this.close(
        `The agent did not start within ${LIMITS.agentStartMs / 1000} seconds. Check that its command and "args" make it speak ACP.`,
      )
    const timer = setTimeout(giveUp, LIMITS.agentStartMs)
    signal.addEventListener('abort', giveUp)
    try {
      const { protocolVersion, authMethods, agentCapabilities } = await agent.request('initialize', {
        protocolVersion: PROTOCOL_VERSION,
        clientInfo: { name: 'tabreins', version: VERSION },
        clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
      })
      if (protocolVersion !== PROTOCOL_VERSION)
        this.close(`The agent speaks version ${protocolVersion} of ACP, and not ${PROTOCOL_VERSION}. Update tabreins.`)
      this.#authMethods = authMethods ?? []
      return (agentCapabilities?.loadSession && (await this.#resume())) || (await this.#begin())
    } finally {
      clearTimeout(timer)
      signal.removeEventListener('abort', giveUp)
    }
  }

  /** An agent that has kept this conversation also remembers what its tools returned, which a briefing lacks. */
  async #resume(): Promise<string | undefined> {
    const { cwd, session } = this.#deps
    const earlier = session.get()
    if (earlier?.cwd !== cwd) return undefined
    const loaded = await this.#connection.agent
      .request('session/load', { sessionId: earlier.id, cwd, mcpServers: [this.#mcpServer()] })
      .catch(() => undefined)
    if (loaded === undefined) return undefined
    // It has just replayed the conversation, and the last of that is still on its way to the handler.
    await setImmediate()
    this.#modes = loaded?.modes
    this.#isBriefed = true
    return earlier.id
  }

  async #begin(): Promise<string> {
    const { sessionId, modes } = await this.#connection.agent.request('session/new', {
      cwd: this.#deps.cwd,
      mcpServers: [this.#mcpServer()],
    })
    this.#modes = modes
    return sessionId
  }

  #mcpServer(): McpServer {
    return {
      name: 'tabreins',
      command: process.execPath,
      args: [
        join(import.meta.dirname, 'cli.js'),
        'mcp',
        ...(this.#deps.settings.vision === false ? ['--no-images'] : []),
      ],
      env: [
        { name: 'TABREINS_HOME', value: this.#deps.home.root },
        { name: CREDENTIAL_VARIABLE, value: this.#credential },
      ],
    }
  }

  async #prompt(sessionId: string, turn: Turn): Promise<void> {
    const { agent } = this.#connection
    let cancelTimer: NodeJS.Timeout | undefined
    const cancel = (): void => {
      cancelTimer = setTimeout(() => this.close(), LIMITS.agentCancelMs)
      agent.notify('session/cancel', { sessionId }).catch(() => this.close())
    }
    const text = this.#isBriefed ? turn.prompt : `${briefing(turn.history)}\n\n${turn.prompt}`
    this.#relay = new TurnRelay(turn, this.#modes?.availableModes)
    if (!this.#hasPrompted && this.#modes) this.#relay.showMode(this.#modes.currentModeId)
    this.#hasPrompted = true
    turn.signal.addEventListener('abort', cancel)
    try {
      const response = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
      if (!this.#isBriefed) this.#deps.session.set({ id: sessionId, cwd: this.#deps.cwd })
      this.#isBriefed = true
      const [tokens, notice] = [tokensOf(response), STOP_NOTICES[response.stopReason]]
      if (tokens && !wellKnownAs(this.#deps.settings)?.undercounts) turn.count(tokens)
      if (notice) turn.show('stop', { kind: 'notice', level: 'info', text: notice })
    } finally {
      clearTimeout(cancelTimer)
      turn.signal.removeEventListener('abort', cancel)
      // The SDK hands over a response a few promise steps sooner than the updates that came just before it.
      await setImmediate()
      this.#relay.end()
      this.#relay = undefined
      this.#deps.conversation.stop(new ToolError('CANCELLED', 'The turn is over.'))
    }
  }

  async #explain(error: unknown, { redactor }: Turn): Promise<string> {
    if (this.isOpen && error instanceof RequestError) {
      return error.code === AUTH_REQUIRED
        ? describeSignIn(this.#deps.settings, this.#authMethods)
        : describeRefusal(error)
    }
    if (this.#whyClosed === undefined) await Promise.race([this.#process.ended, delay(EXIT_NEWS_MS)])
    this.close(`The connection to the agent broke (${messageOf(error)}). Press Retry to start it again.`)
    return `${this.#whyClosed}${this.#process.lastWords(redactor)}`
  }
}
