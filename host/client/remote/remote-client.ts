import { hostname } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { describeError, failure, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { HEARTBEAT, RELAY_METHODS, RELAYED_CLIENT_METHODS } from '../../../protocol/relay-link.ts'
import type { Reply } from '../../../protocol/result.ts'
import type { Call } from '../../../protocol/tools/index.ts'
import { parseCall } from '../../../protocol/tools/parse-call.ts'
import { HeldEvents, inputLapsesInMs, lostInFlight, unanswered } from '../../shared/outcomes.ts'
import { type LineLink, linkByLines } from '../../transport/line-link.ts'
import { type CallControls, OpenCalls } from '../../transport/open-calls.ts'
import { localDisk } from '../../workspace/files/disk.ts'
import { serveDisk } from '../../workspace/files/remote-disk.ts'
import type { Caller, ClientOptions } from '../client.ts'
import { projectOf } from '../membership.ts'
import { dial, type Line } from './dial.ts'

type Link = LineLink<typeof RELAYED_CLIENT_METHODS, typeof RELAY_METHODS> & { line: Line }

const GREETING_MS = 20_000
const TABS_GONE =
  "The link broke, so the conversation ended and its tabs are the user's again. Use --conversation to keep them next time."
const LAST_WORDS_MS = 100

/** One conversation with a browser on another machine. Its files are on this one. */
export class RemoteClient implements Caller {
  readonly #via: string
  readonly #options: ClientOptions
  readonly #calls = new OpenCalls()
  readonly #held = new HeldEvents()
  #link: Promise<Link> | undefined
  #busy = 0
  #isListed = false
  #isClosed = false

  constructor(via: string, options: ClientOptions) {
    this.#via = via
    this.#options = options
  }

  introduce(): void {
    if (this.#isListed) return
    this.#isListed = true
    // If it fails, the first call says why.
    this.#using(async ({ peer }) => peer.notify('introduce', null)).catch(() => {})
  }

  async refuse(tool: string, error: unknown): Promise<Reply> {
    const refused = { tool: tool.slice(0, LIMITS.nameChars), code: describeError(error).code }
    void this.#link?.then(({ peer }) => peer.notify('refused', refused)).catch(() => {})
    return { result: failure(error) }
  }

  async call(tool: string, args: unknown, controls: CallControls = {}): Promise<Reply> {
    let call: Call
    try {
      call = parseCall(tool, args)
    } catch (error) {
      return this.refuse(tool, error)
    }
    const startedAt = Date.now()
    const sent = this.#using((link) => this.#send(link, call, controls, Date.now() - startedAt))
    const reply = await sent.catch((error: unknown): Reply => {
      const result = unanswered(call, error)
      if (controls.signal?.aborted) this.#held.holdCancelled(call, result)
      return { result }
    })
    return controls.signal?.aborted ? reply : { ...reply, result: this.#held.deliverWith(reply.result) }
  }

  endNamed(): Promise<boolean> {
    return this.#using(({ peer }) => peer.request('endNamed', null)).finally(() => this.close())
  }

  async close(): Promise<void> {
    const link = await this.#link?.catch(() => undefined)
    if (link) await this.#using(({ peer }) => peer.request('close', null)).catch(() => {})
    this.#isClosed = true
    link?.line.close()
  }

  #send({ peer }: Link, call: Call, controls: CallControls, spentMs: number): Promise<Reply> {
    const { signal } = controls
    if (signal?.aborted) throw new ToolError('CANCELLED', 'The call was cancelled before it started.')
    const withinMs = controls.withinMs && controls.withinMs - spentMs
    return this.#calls.follow(controls, async (open) => {
      try {
        return await peer.request('call', { callId: open.callId, ...call, withinMs }, signal)
      } catch (error) {
        if (describeError(error).code !== 'CONNECTION_LOST') return { result: failure(error) }
        await delay(inputLapsesInMs(open.progress))
        const isNamed = this.#options.conversation !== undefined || this.#options.defaultConversation !== undefined
        const result = { ...lostInFlight(call, open.progress), notes: isNamed ? undefined : [TABS_GONE] }
        if (signal?.aborted) this.#held.holdCancelled(call, result)
        return { result }
      }
    })
  }

  /** Connects if need be, and watches the link for as long as `work` takes. */
  async #using<Value>(work: (link: Link) => Promise<Value>): Promise<Value> {
    if (this.#isClosed) throw new ToolError('NOT_CONNECTED', 'This client has been closed. Connect again.')
    this.#link ??= this.#connect()
    this.#busy++
    let link: Link | undefined
    const pinging = setInterval(() => {
      const giveUp = setTimeout(() => link?.line.close(), HEARTBEAT.clientWaitsMs).unref()
      void (link?.peer.request('ping', null) ?? Promise.resolve()).catch(() => {}).finally(() => clearTimeout(giveUp))
    }, HEARTBEAT.everyMs)
    try {
      link = await this.#link
      link.line.keepProcessAlive(true)
      return await work(link)
    } catch (error) {
      if (!link) this.#link = undefined
      throw error
    } finally {
      clearInterval(pinging)
      if (--this.#busy === 0) link?.line.keepProcessAlive(false)
    }
  }

  async #connect(): Promise<Link> {
    const { conversation, browser, launch, isolated, allow, noImages, alwaysPage, isPatient, wantsPictures } =
      this.#options
    const project = await projectOf(this.#options)
    const line = await dial(this.#via)
    const link: Omit<Link, 'line'> = linkByLines(line, {
      local: RELAYED_CLIENT_METHODS,
      remote: RELAY_METHODS,
      handlers: {
        ...serveDisk(
          () => localDisk(project),
          () => link.peer,
        ),
        ...this.#calls.handlers,
      },
    })
    const timer = setTimeout(() => line.close(), GREETING_MS)
    try {
      await link.peer.request('hello', {
        ...{ conversation, browser, launch, isolated, allow, noImages, alwaysPage, isPatient, wantsPictures },
        key: line.key,
        remote: { machine: hostname().slice(0, LIMITS.nameChars), project },
        clientName: this.#options.clientName().slice(0, LIMITS.titleChars),
        defaultConversation: this.#options.defaultConversation?.(`${hostname()}:${project}`),
      })
    } catch (error) {
      await delay(LAST_WORDS_MS)
      line.close()
      if (describeError(error).code !== 'CONNECTION_LOST') throw error
      const said = line.complaint() && ` It said: ${line.complaint().replace(/\.$/, '')}.`
      const advice = "It must be a relay's socket, or a command that runs `tabreins relay` and asks for no password."
      throw new ToolError('NOT_CONNECTED', `No relay answered at --via.${said} ${advice}`)
    } finally {
      clearTimeout(timer)
    }
    void link.closed.then(() => {
      this.#link = undefined
    })
    return { ...link, line }
  }
}
