import { APICallError } from 'ai'
import { type Dispatcher, fetch as fetchThrough } from 'undici'
import type { z } from 'zod'
import { ToolError } from '../../../../protocol/errors.ts'
import { parseJson } from '../../../shared/json.ts'
import { type Address, addressOf, isAzure, type ServerSettings } from './address.ts'
import { dispatcherFor, type NetworkSettings } from './network.ts'

const ANSWER_MS = 10_000
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key']

function keyHeaders({ provider, root, key }: Address): Record<string, string> {
  if (!key) return {}
  if (provider === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' }
  if (provider === 'gemini') return { 'x-goog-api-key': key }
  return { authorization: `Bearer ${key}`, ...(isAzure(root) && { 'api-key': key }) }
}

/** A model provider's server. Every request to it goes through here, so only it gets the key. */
export class ModelServer {
  readonly address: Address
  readonly #dispatcher: Dispatcher

  constructor(settings: ServerSettings, network: NetworkSettings) {
    this.address = addressOf(settings)
    if (/[^ -~]/.test(this.address.key))
      throw new ToolError(
        'INVALID_ARGUMENT',
        'The key contains a character that is not printable ASCII. Copy and paste it again.',
      )
    this.#dispatcher = dispatcherFor(this.address.root, network)
  }

  /** It follows no redirect, and sends no key that a library has found in the environment. */
  readonly fetch: typeof fetch = async (input, { method, body, signal, ...init } = {}) => {
    const url = new URL(String(input))
    for (const [name, value] of this.address.query) url.searchParams.set(name, value)
    const others = [...new Headers(init.headers)].filter(([name]) => !KEY_HEADERS.includes(name))
    const headers = { ...Object.fromEntries(others), ...keyHeaders(this.address) }
    const request = { method, headers, signal, body: typeof body === 'string' ? body : undefined }
    return fetchThrough(url, { ...request, redirect: 'manual', dispatcher: this.#dispatcher })
  }

  /** A small request beside the chat, such as for the list of models. With a `body` it is a POST. */
  async ask<Answer>(path: string, schema: z.ZodType<Answer>, signal: AbortSignal, body?: object): Promise<Answer> {
    const url = this.address.root + path
    const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    const failure = { url, requestBodyValues: body, message: 'The request failed.' }
    const response = await this.fetch(url, {
      ...post,
      signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]),
    }).catch((cause: unknown) => Promise.reject(new APICallError({ ...failure, cause })))
    const responseBody = await response.text()
    const answer = schema.safeParse(parseJson(responseBody))
    if (response.ok && answer.success) return answer.data
    throw new APICallError({ ...failure, statusCode: response.status, responseBody })
  }
}
