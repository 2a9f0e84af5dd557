import type { Protocol } from 'devtools-protocol'
import { base64Of } from '../../../protocol/base64.ts'
import { escapePattern } from '../../../protocol/text.ts'
import type { Mock } from '../../../protocol/tools/developer-tools.ts'
import type { Decision, PausedRequest, Route } from './network.ts'

type MockDeps = {
  mocks(): Mock[]
  /** Whether the requests of this frame, by the debugger's ID, may be mocked. */
  covers(frameId: string): boolean
  /** Ends every delay at once. */
  ended: AbortSignal
  onMocked(request: PausedRequest, mock: Mock): void
}

function headerOf({ headers }: Protocol.Network.Request, wanted: string): string | undefined {
  return Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1]
}

function hasPart(url: string, part: string): boolean {
  let at = 0
  // Piece by piece, since a pattern with many stars would take a regular expression too long.
  return part.split('*').every((piece) => {
    const found = new RegExp(escapePattern(piece), 'i').exec(url.slice(at))
    at += (found?.index ?? 0) + piece.length
    return found !== null
  })
}

function matches({ url, method }: Mock, paused: PausedRequest, wantedMethod: string): boolean {
  if (method && method.toUpperCase() !== wantedMethod) return false
  if (!url) return /^(XHR|Fetch|EventSource|Preflight)$/.test(paused.resourceType)
  return hasPart(paused.request.url, url.trim()) || hasPart(paused.request.url, encodeURI(url.trim().toWellFormed()))
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

async function answer(
  { request }: PausedRequest,
  responseCode: number,
  body: string,
  more: Record<string, string>,
): Promise<Decision> {
  const headers = {
    // Never HTML or a script, so that no caller's code runs in the page.
    'content-type': `${isJson(body) ? 'application/json' : 'text/plain'}; charset=utf-8`,
    'x-content-type-options': 'nosniff',
    'access-control-allow-origin': headerOf(request, 'origin') ?? '*',
    'access-control-allow-credentials': 'true',
    ...more,
  }
  const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }))
  return { answer: { responseCode, responseHeaders, body: await base64Of(new Blob([body])) } }
}

function allowPreflight(paused: PausedRequest, method: string): Promise<Decision> {
  return answer(paused, 204, '', {
    'access-control-allow-methods': method,
    'access-control-allow-headers': headerOf(paused.request, 'access-control-request-headers') ?? '',
    // It must not clear the way for a real request, once the mock has gone.
    'access-control-max-age': '0',
  })
}

function pause(ms: number, ended: AbortSignal): Promise<unknown> {
  const over = AbortSignal.any([ended, AbortSignal.timeout(ms)])
  return new Promise((resolve) => (over.aborted ? resolve(null) : over.addEventListener('abort', resolve)))
}

/** The route that answers, delays or fails requests. Of several mocks that match, the latest wins. */
export function mockRoute({ mocks, covers, ended, onMocked }: MockDeps): Route {
  return {
    coversFrames: true,
    mustAnswer: true,
    async decide(paused) {
      const { request, frameId } = paused
      const announced = request.method === 'OPTIONS' ? headerOf(request, 'access-control-request-method') : undefined
      const mock = mocks().findLast((one) => matches(one, paused, announced ?? request.method))
      if (!mock || !covers(frameId)) return undefined
      const { status, body, delayMs, fail } = mock
      const isAnswered = status !== undefined || body !== undefined
      if (announced) return isAnswered || fail ? allowPreflight(paused, announced) : undefined
      onMocked(paused, mock)
      if (delayMs) await pause(delayMs, ended)
      if (fail) return { fail: 'Failed' }
      return isAnswered ? answer(paused, status ?? 200, body ?? '', {}) : undefined
    },
  }
}
