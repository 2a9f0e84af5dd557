import { EventEmitter, once } from 'node:events'
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js'
import { WebSocket } from 'ws'
import { z } from 'zod'

type Commands = ProtocolMapping.Commands
type Events = ProtocolMapping.Events

const ANSWER_MS = 30_000
const messageSchema = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
})

/** A bare debugger connection to one target. A library's would emulate focus, attach to frames and hold workers. */
export class Connection {
  readonly #socket: WebSocket
  readonly #messages = new EventEmitter().setMaxListeners(0)
  #lastId = 0

  private constructor(socket: WebSocket) {
    this.#socket = socket
    socket.on('message', (data) => {
      const message = messageSchema.parse(JSON.parse(String(data)))
      this.#messages.emit(message.method ?? String(message.id), message.method ? message.params : message)
    })
  }

  static async open(url: string): Promise<Connection> {
    const socket = new WebSocket(url, { perMessageDeflate: false })
    await once(socket, 'open')
    return new Connection(socket)
  }

  /** To the tab that shows `url`. `cdpUrl` is the browser's own WebSocket. */
  static async toTab(cdpUrl: string, url: string): Promise<{ connection: Connection; targetId: string }> {
    const browser = await Connection.open(cdpUrl)
    const { targetInfos } = await browser.send('Target.getTargets').finally(() => browser.close())
    const { targetId } = targetInfos.find((target) => target.type === 'page' && target.url === url) ?? {}
    if (!targetId) throw new Error(`No tab shows ${url}.`)
    return { connection: await Connection.open(new URL(`/devtools/page/${targetId}`, cdpUrl).href), targetId }
  }

  async send<Name extends keyof Commands>(
    method: Name,
    ...[params]: Commands[Name]['paramsType']
  ): Promise<Commands[Name]['returnType']> {
    const id = ++this.#lastId
    this.#socket.send(JSON.stringify({ id, method, params }))
    const [{ result, error }] = await once(this.#messages, String(id), { signal: AbortSignal.timeout(ANSWER_MS) })
    if (error) throw new Error(`${method} failed: ${error.message}`)
    return result
  }

  on<Name extends keyof Events>(event: Name, listener: (...params: Events[Name]) => void): void {
    this.#messages.on(event, listener as (...params: unknown[]) => void)
  }

  close(): void {
    this.#socket.close()
  }
}
