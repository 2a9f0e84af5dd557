import { APIConnectionError, APIError } from 'openai'
import { messageOf } from '../../../../protocol/errors.ts'
import { Redactor } from '../../../../protocol/redact.ts'
import { foldSpace, MASK } from '../../../../protocol/text.ts'
import { apiKeyOf, apiRoot, type ModelSettings } from './address.ts'

const QUOTED_CHARS = 300
/** Servers agree on no code for this, and llama.cpp, vLLM, LM Studio and the hosted ones each word it differently. */
const CONTEXT_FULL =
  /context[ _-]?(length|window|size|limit|overflow)|(prompt|input) is too long|too many tokens|maximum number of tokens/i

export function isContextFull(error: unknown): boolean {
  if (!(error instanceof APIError) || error.status === 429) return false
  return error.status === 413 || CONTEXT_FULL.test(`${error.code} ${error.message}`)
}

/** Servers repeat a key that they dislike, whole or with its middle starred out. It may be in the address, too. */
function withoutKeys(text: string, settings: ModelSettings): string {
  const key = apiKeyOf(settings)
  const inAddress = new Redactor(new URL(settings.baseUrl).searchParams.values())
  const [whole, ends] = [new Redactor([key], 1), new Redactor([key.slice(0, 8), key.slice(-4)], 1)]
  return inAddress.redact(whole.redact(text)).replace(/\S+/g, (word) => (ends.foundIn(word).length > 0 ? MASK : word))
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0])
  return error instanceof Error && error.cause ? rootCause(error.cause) : error
}

function adviceFor(error: APIError, settings: ModelSettings): string {
  const [server, { model }, { status = 500 }] = [apiRoot(settings), settings, error]
  if (error instanceof APIConnectionError)
    return `Cannot reach ${server}. Start the server, or correct this agent's baseUrl in the settings, then press Retry.`
  if (isContextFull(error))
    return `The context of ${model} is full. Start a new conversation, or give the model a longer context (16,000 tokens at least).`
  if (status === 401 || status === 403) {
    const problem = apiKeyOf(settings) ? 'refused the key' : 'wants a key'
    return `${server} ${problem}. Set this agent's apiKey with \`tabreins config set\`, then press Retry.`
  }
  if (status === 404)
    return `${server} has no model "${model}", or no such API. Check this agent's model (for Ollama: \`ollama pull ${model}\`) and its baseUrl, which usually ends in /v1.`
  if (status === 402 || status === 429) {
    const seconds = Number(error.headers?.get('retry-after'))
    const wait = seconds > 0 ? `${Math.ceil(seconds)} s` : 'a moment'
    return `${server} is limiting requests. Wait ${wait} and press Retry. If it goes on, check the account's quota.`
  }
  if (status < 400) return `${server} redirects elsewhere. Put the final address in this agent's baseUrl.`
  if (status < 500)
    return `${server} refused the request. Check that ${model} can call tools, and set vision to false if it takes no images.`
  return `${server} failed. Press Retry, and look at the server's log if it happens again.`
}

/** What went wrong with a request and what to do about it, for the user. It never holds the key. */
export function explainFailure(error: unknown, settings: ModelSettings, redactor: Redactor): string {
  const advice =
    error instanceof APIError
      ? adviceFor(error, settings)
      : `The answer from ${apiRoot(settings)} broke off or could not be read. Press Retry.`
  const detail = foldSpace(withoutKeys(messageOf(rootCause(error)), settings))
  return `${advice} (${redactor.clip(detail, QUOTED_CHARS)})`
}
