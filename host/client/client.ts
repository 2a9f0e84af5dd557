import { dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { CallOptions, CallReply, Join } from '../../protocol/client-link.ts'
import { describeError, failure, ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Reply } from '../../protocol/result.ts'
import type { Call } from '../../protocol/tools/index.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import type { Home } from '../shared/home.ts'
import { HeldEvents, unanswered } from '../shared/outcomes.ts'
import type { HostConnection } from '../transport/host-connection.ts'
import type { CallControls } from '../transport/open-calls.ts'
import { findHost, type Wanted } from './find-host.ts'
import { describeMembership, type MembershipOptions } from './membership.ts'
import { presentCredential } from './present-credential.ts'
import { launchCommand, startDetached } from './start-host.ts'

export type ClientOptions = MembershipOptions &
  CallOptions & {
    home: Home
    browser?: string
    launch?: boolean
    via?: string
    startsNoHost?: boolean
    /** Decides host and conversation, whatever the other options say. */
    credential?: string
  }

/** A client on the browser's machine, or on another. */
export type Caller = Pick<Client, 'introduce' | 'refuse' | 'call' | 'endNamed' | 'close'>

const RESTART_POLL_MS = 50
/** Well within the time for which a new host keeps an unclaimed conversation. */
const RECLAIM_POLL_MS = 1_000

/** One conversation, as MCP, the SDK and the command line use it. It connects when needed, and again after a loss. */
export class Client {
  readonly #options: ClientOptions
  readonly #held = new HeldEvents()
  #connection: HostConnection | undefined
  #connecting: Promise<HostConnection> | undefined
  #reclaiming: Promise<unknown> | undefined
  #joined: { id: string; profileId: string; isNamed: boolean } | undefined
  /** Once isolated, always so: a conversation must never slip into the user's profile. */
  #isIsolated: boolean | undefined
  #lostAt = 0
  #openCalls = 0
  #isClosed = false
  #isListed = false
  /** Until a call has gone to a profile, the client is bound to none. */
  #hasCalled = false

  constructor(options: ClientOptions) {
    this.#options = options
    this.#isIsolated = options.isolated
  }

  /** Has the panel list this conversation as soon as a browser is there, before any call. It starts no browser. */
  introduce(): void {
    const { credential, home } = this.#options
    // The chat that issued the credential learns from this that its agent has the tools.
    if (credential !== undefined) return void this.#present()
    // Codex in the panel also starts the user's own entry for us, when it makes up a title. That is no further agent.
    if (this.#isListed || dirname(process.cwd()) === home.agentFolders) return
    this.#isListed = true
    void this.#joinQuietly().then(() => this.#joinWhileIdle())
  }

  /** The reply to a call that cannot be sent. The journal hears of it, if a host is running. */
  async refuse(tool: string, error: unknown): Promise<Reply> {
    await this.#joinQuietly()
    this.#connection?.peer.notify('refused', { tool: tool.slice(0, LIMITS.nameChars), code: describeError(error).code })
    return { result: failure(error) }
  }

  /** Every failure is a result. Calls reach the host in the order in which they were made. */
  async call(tool: string, args: unknown, controls: CallControls = {}): Promise<Reply> {
    let call: Call
    try {
      call = parseCall(tool, args)
    } catch (error) {
      return this.refuse(tool, error)
    }
    this.#openCalls++
    const { cancellationNoted, ...reply } = await this.#send(call, controls)
    this.#openCalls--
    this.#connection?.keepProcessAlive(this.#openCalls > 0 || this.#isClosed)
    if (!controls.signal?.aborted) return { ...reply, result: this.#held.deliverWith(reply.result) }
    if (!cancellationNoted) this.#held.holdCancelled(call, reply.result)
    return reply
  }

  /** Ends the named conversation. Returns whether there was one. */
  async endNamed(): Promise<boolean> {
    const { home, browser, launch } = this.#options
    const join = await describeMembership(this.#options)
    if (join.name === undefined) return false
    const connection = await findHost(
      home,
      { browser, launch, conversation: join.name, isolated: this.#isIsolated, mustExist: true },
      false,
    )
    if (!connection) return false
    try {
      if (!(await connection.peer.request('has', { name: join.name }))) return false
      await connection.peer.request('join', join)
      await connection.peer.request('end', null)
      return true
    } finally {
      connection.close()
    }
  }

  /** Ends an unnamed conversation, and leaves a named one. */
  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.allSettled([this.#connecting, this.#reclaiming])
    const connection = this.#connection
    connection?.keepProcessAlive(true)
    // If the host has gone, its successor ends the conversation.
    if (!this.#joined?.isNamed) await connection?.peer.request('end', null).catch(() => {})
    connection?.close()
  }

  /** If it fails, the first call says why. */
  async #present(): Promise<void> {
    if (this.#connection || this.#isClosed) return
    const connection = await this.#connected().catch(() => undefined)
    connection?.keepProcessAlive(this.#openCalls > 0)
  }

  async #send(call: Call, controls: CallControls): Promise<CallReply> {
    const startedAt = Date.now()
    try {
      const connection = await this.#connectedWithin(controls.withinMs)
      if (controls.beforeSending) await controls.beforeSending(call, connection.record)
      if (controls.signal?.aborted) {
        connection.peer.notify('refused', { tool: call.tool, code: 'CANCELLED' })
        throw new ToolError('CANCELLED', 'The call was cancelled before it started.')
      }
      this.#hasCalled = true
      connection.keepProcessAlive(true)
      const { noImages, alwaysPage, isPatient, wantsPictures } = this.#options
      const withinMs = controls.withinMs && controls.withinMs - (Date.now() - startedAt)
      return await connection.call(call, { noImages, alwaysPage, isPatient, wantsPictures }, { ...controls, withinMs })
    } catch (error) {
      return { result: unanswered(call, error) }
    }
  }

  /** Starting a browser can take longer than a client waits. It goes on starting. */
  #connectedWithin(withinMs: number | undefined): Promise<HostConnection> {
    const connected = this.#connected()
    if (withinMs === undefined || !this.#connecting) return connected
    const late = new ToolError('TIMEOUT', 'The browser has not connected yet, so the call was not sent. Retry.')
    return Promise.race([connected, delay(withinMs, late, { ref: false }).then((error) => Promise.reject(error))])
  }

  #connected(): Promise<HostConnection> {
    if (this.#isClosed) throw new ToolError('NOT_CONNECTED', 'This client has been closed. Connect again.')
    if (!this.#connecting && this.#connection?.isOpen && this.#hasCalled) return Promise.resolve(this.#connection)
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined
    })
    return this.#connecting
  }

  async #connect(): Promise<HostConnection> {
    await this.#reclaiming
    if (this.#connection?.isOpen) return this.#confirmed(this.#connection)
    await this.#connection?.closed
    const { home, credential } = this.#options
    if (credential !== undefined) {
      this.#connection = await presentCredential(home, credential)
      return this.#connection
    }
    while (
      !this.#connection?.isOpen &&
      !this.#isClosed &&
      !this.#isIsolated &&
      Date.now() - this.#lostAt < LIMITS.hostRestartMs
    ) {
      await this.#join(true).catch(() => delay(RESTART_POLL_MS))
    }
    return this.#connection?.isOpen
      ? this.#connection
      : this.#join(false).catch((error: unknown) => this.#joinAgain(error))
  }

  /** A further profile may have connected since the client was listed. Looking again then throws AMBIGUOUS_BROWSER. */
  async #confirmed(connection: HostConnection): Promise<HostConnection> {
    if (this.#hasCalled || !this.#isListed) return connection
    const found = await findHost(this.#options.home, this.#wanted(await describeMembership(this.#options)), false)
    found?.close()
    return connection
  }

  #wanted({ name }: Join): Wanted {
    const { browser, launch } = this.#options
    const profileId = this.#hasCalled ? this.#joined?.profileId : undefined
    return { browser, launch, conversation: name, profileId, isolated: this.#isIsolated }
  }

  /** The isolated host exits with its last conversation, which may be just as we reach it. */
  #joinAgain(error: unknown): Promise<HostConnection> {
    const wasLost = error instanceof ToolError && error.code === 'CONNECTION_LOST'
    return wasLost && this.#isIsolated ? this.#join(false) : Promise.reject(error)
  }

  /** With `isQuiet` it starts nothing, and does not work out why there is no host. */
  async #join(isQuiet: boolean): Promise<HostConnection> {
    const { home, launch } = this.#options
    const join = await describeMembership(this.#options)
    const find = (): Promise<HostConnection | undefined> => findHost(home, this.#wanted(join), isQuiet)
    const found = await find()
    if (!found && (isQuiet || this.#options.startsNoHost))
      throw new ToolError('NOT_CONNECTED', 'The host is not running.')
    const connection = found ?? (await startDetached(home, launch ? launchCommand() : ['isolated-host.js'], find))
    connection.disk = this.#options.remote?.disk ?? connection.disk
    this.#isIsolated = connection.record.isolatedSince !== undefined
    try {
      const { id, isRemote } = await connection.peer.request('join', {
        ...join,
        reclaim: this.#joined?.id,
        isListed: this.#isListed,
      })
      if (join.remote && !isRemote)
        throw new ToolError(
          'NOT_CONNECTED',
          "The host is older than the relay. Run `tabreins setup` on the browser's machine.",
        )
      const joined = { id, profileId: connection.record.profileId, isNamed: join.name !== undefined }
      this.#joined = joined
      connection.rejoined.listen((next) => Object.assign(joined, { id: next }))
    } catch (error) {
      connection.close()
      throw error
    }
    this.#connection = connection
    connection.keepProcessAlive(this.#openCalls > 0)
    void connection.closed.then(() => {
      this.#lostAt = Date.now()
      this.#connection = undefined
      return this.#joinWhileIdle()
    })
    return connection
  }

  /** An idle client must come back by itself, or the next host would end its conversation. */
  async #joinWhileIdle(): Promise<void> {
    while (!this.#connection && !this.#isClosed && !this.#isIsolated) {
      await delay(RECLAIM_POLL_MS, undefined, { ref: false })
      await this.#joinQuietly()
    }
  }

  async #joinQuietly(): Promise<void> {
    const mayJoin = !this.#isClosed && !this.#isIsolated && this.#options.credential === undefined
    if (mayJoin && !this.#connection && !this.#connecting) {
      this.#reclaiming ??= this.#join(true)
        .catch(() => {})
        .finally(() => {
          this.#reclaiming = undefined
        })
    }
    await this.#reclaiming
  }
}
