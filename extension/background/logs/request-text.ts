import { Redactor } from '../../../protocol/redact.ts'
import type { LogEntry } from '../../../protocol/result.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { isLoopbackUrl, withoutCredentials } from '../../../protocol/urls.ts'
import type { Body, Exchange, Headers, RequestRecord } from '../cdp/request-log.ts'
import { looksLikeToken, maskHeader, maskSent, maskTokens } from './masking.ts'

/** The browser adds these to everything, whatever the app does. */
const ROUTINE_HEADER = /^(:|sec-|proxy-|(connection|keep-alive|accept-encoding|host|date|transfer-encoding|priority)$)/
const HEADER_CHARS = 300
const TOKENS = { headers: 300, sent: 400, answer: 900 }
const BEFORE_MATCH_CHARS = 200

function outcomeOf({ kind, status, error, ms, at, isClosed }: RequestRecord): string {
  if (ms === undefined && status) return `${status}, still coming after ${Date.now() - at} ms`
  if (ms === undefined) return `no answer after ${Date.now() - at} ms`
  if (error && (error !== 'net::ERR_ABORTED' || status === undefined)) return error
  return kind === 'socket' ? `${status ?? ''} WebSocket${isClosed ? ', closed' : ''}`.trim() : `${status}`
}

export function requestEntry(record: RequestRecord, isMocked: boolean, redactor: Redactor): LogEntry {
  const { number, at, kind, method, status, ms, bytes, exchange } = record
  const url = redactor.redact(kind === 'socket' ? withoutCredentials(record.url) : record.url)
  const mark = isMocked ? ' (mocked)' : exchange?.isFromServiceWorker ? ' (from a service worker)' : ''
  const text = `${method} ${url} ${outcomeOf(record)}${mark}`
  return { id: `r${number}`, at, text, url, method, status, ms, bytes, mocked: isMocked || undefined }
}

/**
 * The agent writes the app, and could have it load a site that the user is signed in to. So in the user's profile we
 * show only what goes to this machine, or what the other site has agreed to let this machine's page read.
 */
export function staysWithApp({ url, sources, status, exchange }: RequestRecord): boolean {
  const sites = sources.map((source) => source.replace(/^blob:/, '')).filter((source) => /^https?:/.test(source))
  if (!sites.every(isLoopbackUrl)) return false
  const headers = Object.entries(exchange?.requestHeaders() ?? {})
  const isCors = headers.some(([name, value]) => name.toLowerCase() === 'sec-fetch-mode' && value === 'cors')
  return (
    isLoopbackUrl(url) ||
    (isCors && status !== undefined && exchange?.mimeType !== undefined && (status < 300 || status >= 400))
  )
}

function maskedHeaders(headers: Headers): ({ name: string } & ReturnType<typeof maskHeader>)[] {
  return Object.entries(headers).map(([name, value]) => ({
    name: name.toLowerCase(),
    ...maskHeader(name.toLowerCase(), value),
  }))
}

/** A server may repeat a cookie or a token in its answer. */
function credentialsIn({ requestHeaders, responseHeaders }: Exchange): Redactor {
  const hidden = [requestHeaders(), responseHeaders()].flatMap(maskedHeaders).flatMap((header) => header.hidden)
  return new Redactor(hidden.filter((value) => looksLikeToken(value) || /\d|-/.test(value)))
}

function within(tokens: number, text: string, redactor: Redactor): string {
  let kept = redactor.clip(text, tokens * 8)
  while (estimateTokens(kept) > tokens) kept = redactor.clip(kept, Math.floor(kept.length * 0.9))
  return kept
}

function masked(exchange: Exchange, { text }: Body, redactor: Redactor): string {
  return redactor.redact(credentialsIn(exchange).redact(maskTokens(text)))
}

/** For a diagnostic. Of a page, its words say more than its head. */
export function startOfAnswer(exchange: Exchange, redactor: Redactor, most: number): string {
  const text = exchange.responseBody ? masked(exchange, exchange.responseBody, redactor) : ''
  const words =
    exchange.mimeType === 'text/html' ? text.replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, ' ') : text
  return redactor.clip(foldSpace(words), most)
}

/** Headers and bodies. `partial` is set if a body is shown in part. A long answer is shown from where `query` is in it. */
export function exchangeText(
  exchange: Exchange,
  redactor: Redactor,
  query: string = '',
): { text: string; partial?: string } {
  const { hasRequestBody, requestBody, responseBody, messages, mimeType } = exchange
  const headerLines = (headers: Headers): string => {
    const shown = maskedHeaders(headers).filter(({ name }) => !ROUTINE_HEADER.test(name))
    const lines = shown.map(
      ({ name, shown: value }) => `${name}: ${redactor.clip(value.replaceAll('\n', ' | '), HEADER_CHARS)}`,
    )
    return within(TOKENS.headers, lines.join('\n'), redactor)
  }
  let isPartial = Boolean(requestBody?.isCut || responseBody?.isCut)
  const excerpt = (text: string, tokens: number): string => {
    const at = estimateTokens(text) > tokens ? text.toLowerCase().indexOf(query.toLowerCase()) : 0
    const shown = within(tokens, at > BEFORE_MATCH_CHARS ? `…${text.slice(at - BEFORE_MATCH_CHARS)}` : text, redactor)
    isPartial ||= shown !== text
    return shown
  }
  const sent = requestBody && excerpt(maskSent(masked(exchange, requestBody, redactor)), TOKENS.sent)
  const answer = responseBody && excerpt(masked(exchange, responseBody, redactor), TOKENS.answer)
  const talk = messages && masked(exchange, { text: messages.toReversed().join('\n'), isCut: false }, redactor)
  const sections = {
    'request headers': headerLines(exchange.requestHeaders()),
    'request body': sent ?? (hasRequestBody ? '(not kept: a file, or too old)' : ''),
    'response headers': headerLines(exchange.responseHeaders()),
    'response body':
      answer ??
      (mimeType === undefined ? '' : '(not kept: only recent text bodies of fetches and failed requests are kept)'),
    'latest messages, newest first': talk && excerpt(maskSent(talk), TOKENS.answer),
  }
  const text = Object.entries(sections).flatMap(([title, content]) => (content ? `-- ${title}\n${content}` : []))
  const partial =
    'A body is shown in part. With query, it starts at those words, if they are in its first 64,000 characters.'
  return { text: text.join('\n'), partial: isPartial ? partial : undefined }
}
