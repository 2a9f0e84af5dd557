import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { WebSocket } from 'ws'
import {
  type CallOptions,
  type CallReply,
  CLIENT_METHODS,
  type HostRecord,
  SERVICE_METHODS,
} from '../../protocol/client-link.ts'
import { Emitter } from '../../protocol/emitter.ts'
import { failure, ToolError } from '../../protocol/errors.ts'
import { Peer } from '../../protocol/rpc.ts'
import type { Call } from '../../protocol/tools/index.ts'
import { parseJson } from '../shared/json.ts'
import { inputLapsesInMs, lostInFlight } from '../shared/outcomes.ts'
import { type Disk, localDisk } from '../workspace/files/disk.ts'
import { serveDisk } from '../workspace/files/remote-disk.ts'
import { type CallControls, OpenCalls } from './open-calls.ts'

const HANDSHAKE_MS = 3_000

/** A client's connection to one host. */
export class HostConnection {
  readonly record: HostRecord
  readonly peer: Peer<typeof CLIENT_METHODS, typeof SERVICE_METHODS>
  readonly closed: Promise<void>
  /** Emits the ID of each conversation that the host has put in the place of an ended one. */
  readonly rejoined = new Emitter<string>()
  /** Only a relay has files that the host may ask for. */
  disk: Disk = localDisk(undefined)
  readonly #stream: Socket
  readonly #socket: WebSocket
  readonly #calls = new OpenCalls()
  /** After a lost call, input may still be on its way to the page. Answers wait until the page would drop it. */
  #inputLapsed: Promise<void> | undefined

  static async open(record: HostRecord): Promise<HostConnection> {
    const connection = new HostConnection(record)
    await once(connection.#socket, 'open')
    return connection
  }

  private constructor(record: HostRecord) {
    this.record = record
    // Our own stream, because a ws+unix: URL cannot hold every path.
    this.#stream = connect(record.socket).setTimeout(HANDSHAKE_MS)
    this.#socket = new WebSocket('ws://localhost/', {
      createConnection: () => this.#stream,
      headers: { authorization: `Bearer ${record.token}` },
      handshakeTimeout: HANDSHAKE_MS,
      perMessageDeflate: false,
    })
    this.peer = new Peer({
      local: CLIENT_METHODS,
      remote: SERVICE_METHODS,
      send: (message) => this.#socket.send(JSON.stringify(message)),
      handlers: {
        ...serveDisk(
          () => this.disk,
          () => this.peer,
        ),
        ...this.#calls.handlers,
        rejoined: ({ id }) => this.rejoined.emit(id),
      },
    })
    this.#socket.on('message', (data) => this.peer.receive(parseJson(data.toString())))
    // An error is always followed by close.
    this.#socket.on('error', () => {})
    this.closed = new Promise((resolve) => {
      this.#socket.on('close', () => {
        this.peer.close(new ToolError('CONNECTION_LOST', 'The connection to the browser broke. Retry once it is back.'))
        // One turn later, so that the calls which have just failed can set `#inputLapsed`.
        setImmediate(() => resolve(this.#inputLapsed))
      })
    })
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN
  }

  call(call: Call, options: CallOptions, controls: CallControls): Promise<CallReply> {
    const { signal, withinMs } = controls
    return this.#calls.follow(controls, async (open) => {
      const reply = await this.peer
        .request('call', { callId: open.callId, ...call, ...options, withinMs }, signal)
        .catch(
          (error: unknown): CallReply => ({ result: this.isOpen ? failure(error) : lostInFlight(call, open.progress) }),
        )
      if (reply.result.dispatched && reply.result.error?.code === 'CONNECTION_LOST')
        this.#inputLapsed = Promise.all([this.#inputLapsed, delay(inputLapsesInMs(open.progress))]).then(() => {})
      await this.#inputLapsed
      return reply
    })
  }

  /** An idle connection does not keep its process alive. */
  keepProcessAlive(isWanted: boolean): void {
    if (isWanted) this.#stream.ref()
    else this.#stream.unref()
  }

  close(): void {
    this.#socket.terminate()
  }
}
