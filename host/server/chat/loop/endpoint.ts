import OpenAI from 'openai'
import { listTools } from '../../../shared/tool-list.ts'
import type { Turn } from '../agent.ts'
import { apiKeyOf, apiRoot, type ModelSettings, requestOptions } from './address.ts'
import { explainFailure, isContextFull } from './failures.ts'
import { type ModelReply, readReply } from './reply.ts'

export type Message = OpenAI.ChatCompletionMessageParam

export class ContextFull extends Error {}

const TOOLS: OpenAI.ChatCompletionTool[] = listTools().map(({ name, description, inputSchema }) => ({
  type: 'function',
  function: { name, description, parameters: inputSchema },
}))

function clientFor(settings: ModelSettings): OpenAI {
  return new OpenAI({
    baseURL: apiRoot(settings),
    defaultQuery: Object.fromEntries(new URL(settings.baseUrl).searchParams),
    // The library insists on a key, and adds headers from OPENAI_* variables. Ours replace all of its headers.
    apiKey: 'unused',
    fetch: (url, init) => fetch(url, { ...init, ...requestOptions(settings) }),
    maxRetries: 0,
    logLevel: 'off',
  })
}

/** One model on an OpenAI-compatible server. */
export class Endpoint {
  readonly #settings: ModelSettings
  readonly #client: OpenAI
  readonly #silenceMs: number

  constructor(settings: ModelSettings, silenceMs: number) {
    if (/[^ -~]/.test(apiKeyOf(settings)))
      throw new Error("This agent's apiKey has a character that no key has. Set it again, then press Retry.")
    this.#settings = settings
    this.#client = clientFor(settings)
    this.#silenceMs = silenceMs
  }

  /** One request, never repeated. Rejects with a message for the user. */
  async complete(messages: Message[], turn: Pick<Turn, 'signal' | 'write' | 'redactor'>): Promise<ModelReply> {
    const { model } = this.#settings
    const silence = new AbortController()
    const timer = setTimeout(() => silence.abort(), this.#silenceMs)
    const signal = AbortSignal.any([turn.signal, silence.signal])
    try {
      const chunks = await this.#client.chat.completions.create(
        { model, messages, tools: TOOLS, stream: true },
        { signal },
      )
      const reply = await readReply(chunks, turn.write, () => timer.refresh())
      // The library ends an aborted stream as if it were complete.
      signal.throwIfAborted()
      return reply
    } catch (error) {
      turn.signal.throwIfAborted()
      if (silence.signal.aborted) {
        const seconds = Math.round(this.#silenceMs / 1000)
        throw new Error(`${model} sent nothing for ${seconds} s. Check that its server still works, then press Retry.`)
      }
      const message = explainFailure(error, this.#settings, turn.redactor)
      throw isContextFull(error) ? new ContextFull(message) : new Error(message)
    } finally {
      clearTimeout(timer)
    }
  }
}
