import { setTimeout as delay } from 'node:timers/promises'
import { jsonSchema, type ModelMessage, streamText, type ToolSet } from 'ai'
import { ToolError } from '../../../../protocol/errors.ts'
import { LIMITS } from '../../../../protocol/limits.ts'
import { INSTRUCTIONS } from '../../../shared/instructions.ts'
import { listTools } from '../../../shared/tool-list.ts'
import type { Turn } from '../agent.ts'
import type { ModelSettings } from '../models/address.ts'
import { type Connection, connect } from '../models/connect.ts'
import { explainFailure, serverName } from '../models/failures.ts'
import { isPassing, type Refusal, refusalOf } from '../models/refusal.ts'
import type { ModelServer } from '../models/server.ts'
import { type ModelReply, readReply } from './reply.ts'

type Listener = Pick<Turn, 'signal' | 'write' | 'show' | 'redactor'>
export type EndpointOptions = { silenceMs?: number; retries?: number; isSetUp?: boolean }

const FIRST_WAIT_MS = 1_000
const TAIL_CHARS = 4_000

/** Its message is for the user. */
export class RequestFailure extends ToolError {
  readonly refusal: Refusal

  constructor(message: string, refusal: Refusal) {
    super('NOT_CONNECTED', message)
    this.refusal = refusal
  }
}

function toolsFor({ strict }: Connection): ToolSet {
  const tools = listTools().map(({ name, description, inputSchema }) => [
    name,
    { description, strict, inputSchema: jsonSchema(inputSchema as Parameters<typeof jsonSchema>[0]) },
  ])
  return Object.fromEntries(tools)
}

/** One model on its server. It takes one request at a time. */
export class Endpoint {
  readonly #server: ModelServer
  readonly #settings: ModelSettings
  readonly #options: EndpointOptions
  #connection: (Connection & { tools: ToolSet }) | undefined
  /** The end of the latest response. */
  #tail = ''

  constructor(server: ModelServer, settings: ModelSettings, options: EndpointOptions = {}) {
    this.#server = server
    this.#settings = settings
    this.#options = options
  }

  async connect(listener: Listener): Promise<Connection & { tools: ToolSet }> {
    try {
      const connection = this.#connection ?? (await connect(this.#server, this.#settings, this.#send, listener.signal))
      this.#connection ??= { ...connection, tools: toolsFor(connection) }
      return this.#connection
    } catch (error) {
      throw this.#failure(error, listener)
    }
  }

  /** Asks again while the server is busy, but never once it has begun to answer. */
  async complete(messages: ModelMessage[], listener: Listener): Promise<ModelReply> {
    const { retries = LIMITS.modelRetries } = this.#options
    let hasOutput = false
    const write: Turn['write'] = (kind, text) => {
      hasOutput = true
      listener.write(kind, text)
    }
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#request(messages, { ...listener, write })
      } catch (error) {
        if (!(error instanceof RequestFailure && isPassing(error.refusal)) || hasOutput || attempt === retries)
          throw error
        const { waitMs = FIRST_WAIT_MS * 2 ** attempt } = error.refusal
        if (waitMs > LIMITS.modelRetryWaitMs) throw error
        const text = `${serverName(this.#server.address)} is busy. Asking again after ${Math.ceil(waitMs / 1000)} s (${attempt + 1} of ${retries}).`
        listener.show(`busy-${messages.length}`, { kind: 'notice', level: 'info', text })
        await delay(waitMs, undefined, { signal: listener.signal })
      }
    }
  }

  async #request(messages: ModelMessage[], listener: Listener): Promise<ModelReply> {
    const { silenceMs = LIMITS.modelSilenceMs } = this.#options
    const { model, tools, providerOptions, maxOutputTokens } = await this.connect(listener)
    const hangUp = new AbortController()
    const timer = setTimeout(() => hangUp.abort(), silenceMs)
    const abortSignal = AbortSignal.any([listener.signal, hangUp.signal])
    this.#tail = ''
    try {
      const request = { model, system: INSTRUCTIONS, messages, tools, providerOptions, maxOutputTokens, abortSignal }
      const result = streamText({ ...request, maxRetries: 0, onError: () => {} })
      return await readReply(result, listener.write, () => timer.refresh())
    } catch (error) {
      if (!hangUp.signal.aborted) throw this.#failure(error, listener)
      const seconds = Math.round(silenceMs / 1000)
      const message = `${this.#settings.model} sent nothing for ${seconds} s. Check that its server still works.`
      throw new ToolError('TIMEOUT', message)
    } finally {
      clearTimeout(timer)
      hangUp.abort()
    }
  }

  readonly #send: typeof fetch = async (url, init) => {
    const response = await this.#server.fetch(url, init)
    if (!response.ok) return response
    const keepTail = new TransformStream<Uint8Array, Uint8Array>({
      transform: (bytes, stream) => {
        this.#tail = (this.#tail + Buffer.from(bytes).toString()).slice(-TAIL_CHARS)
        stream.enqueue(bytes)
      },
    })
    return new Response(response.body?.pipeThrough(keepTail), response)
  }

  #failure(error: unknown, { signal, redactor }: Listener): unknown {
    if (signal.aborted) return signal.reason
    const refusal = refusalOf(error, this.#tail.trim().split('\n').at(-1))
    const occasion = { address: this.#server.address, model: this.#settings.model, isSetUp: this.#options.isSetUp }
    return new RequestFailure(explainFailure(refusal, { ...occasion, redactor }), refusal)
  }
}
