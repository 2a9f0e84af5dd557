import { APICallError } from 'ai'
import { z } from 'zod'
import { messageOf } from '../../../../protocol/errors.ts'
import { parseJson } from '../../../shared/json.ts'

type Cause =
  | 'unreachable'
  | 'certificate'
  | 'contextFull'
  | 'key'
  | 'forbidden'
  | 'credit'
  | 'limited'
  | 'missing'
  | 'redirect'
  | 'refused'
  | 'failed'
  | 'brokeOff'

/** Why a request gave no whole answer. `words` are the server's own, and may repeat the key. */
export type Refusal = { cause: Cause; words: string; status?: number; waitMs?: number }

/** Servers agree on no code for these, and each words them in its own way. */
const CONTEXT_FULL =
  /context[ _-]?(length|window|size|limit|overflow)|(prompt|input) is too long|too many tokens|maximum number of tokens/i
const BAD_KEY = /api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect)[ _](x-)?api[ _-]?key/i
const NO_CREDIT = /insufficient[ _](quota|balance|credits|funds)|credit balance/i
const BUSY = /overloaded|rate[ _]limit|server_error|api_error/i

/** Each provider nests its words in one of these. OpenRouter passes on those of the provider behind it as `raw`. */
const nestingSchema = z.object({
  metadata: z.object({ raw: z.unknown() }).optional().catch(undefined),
  response: z.unknown().optional(),
  error: z.unknown().optional(),
  message: z.unknown().optional(),
  detail: z.unknown().optional(),
  msg: z.unknown().optional(),
})

function wordsIn(said: unknown): string {
  if (Array.isArray(said)) return wordsIn(said[0])
  if (typeof said === 'string') {
    const json = parseJson(said)
    if (typeof json === 'object') return wordsIn(json) || said
    // A gateway's error page says all that it has to say in its title.
    return /^\s*</.test(said) ? (/<title[^>]*>([^<]*)/i.exec(said)?.[1] ?? '') : said
  }
  const { metadata, ...others } = nestingSchema.safeParse(said).data ?? {}
  const nested = [metadata?.raw, ...Object.values(others)].filter(Boolean)
  return nested.map(wordsIn).find(Boolean) ?? ''
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0])
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error
}

/** Retry-After holds seconds or a date. Gemini puts the wait in its body instead. */
function waitAskedFor({ responseHeaders, responseBody = '' }: APICallError): number | undefined {
  const asked = responseHeaders?.['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1] ?? ''
  const ms = /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now()
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0)
}

function causeOf(status: number, said: string): Cause {
  if (status === 402 || NO_CREDIT.test(said)) return 'credit'
  if (status === 429) return 'limited'
  if (status === 413 || CONTEXT_FULL.test(said)) return 'contextFull'
  if (status === 401 || BAD_KEY.test(said)) return 'key'
  if (status === 403) return 'forbidden'
  if (status >= 500 || status === 408) return 'failed'
  if (status === 404) return 'missing'
  if (status >= 400) return 'refused'
  if (status >= 300) return 'redirect'
  return BUSY.test(said) ? 'failed' : 'brokeOff'
}

/** `lastLine` is the end of the response. An error that came in mid-stream is there, whatever the library made of it. */
export function refusalOf(error: unknown, lastLine: string = ''): Refusal {
  if (APICallError.isInstance(error) && error.statusCode === undefined) {
    const cause = rootCause(error)
    return { cause: /certificate/i.test(messageOf(cause)) ? 'certificate' : 'unreachable', words: messageOf(cause) }
  }
  if (APICallError.isInstance(error) && error.statusCode && error.responseBody !== undefined) {
    const { statusCode: status, responseBody } = error
    return { cause: causeOf(status, responseBody), words: wordsIn(responseBody), status, waitMs: waitAskedFor(error) }
  }
  const lastError = /"error":(?!\s*null)|^\s*</.test(lastLine) ? lastLine.replace(/^data:/, '') : undefined
  const said = error instanceof Error ? lastError : error
  if (!said) return { cause: 'brokeOff', words: messageOf(rootCause(error)) }
  const status = z.object({ code: z.coerce.number().min(400).max(599) }).safeParse(said).data?.code
  return { cause: causeOf(status ?? 200, JSON.stringify(said)), words: wordsIn(said), status }
}

/** Asking again may help, and does no harm while nothing has been shown. */
export function isPassing({ cause }: Refusal): boolean {
  return cause === 'limited' || cause === 'failed'
}
