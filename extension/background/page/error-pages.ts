import { ToolError } from '../../../protocol/errors.ts'
import type { Redactor } from '../../../protocol/redact.ts'

const WAY_OUT = 'Only the user can get past it: use ask_user on this tab, or leave with go or open.'

/** What the browser shows for this error, if it is something that the user can get past. */
export function barrierOf(error: string = ''): string | undefined {
  if (/^net::ERR_CERT/.test(error)) return 'a certificate warning'
  return error === 'net::ERR_INVALID_AUTH_CREDENTIALS' ? 'its prompt for a name and password (HTTP sign-in)' : undefined
}

/** For a call that has just led to the browser's error page. `address` is quoted. */
export function loadError(address: string, error: string): ToolError {
  const barrier = barrierOf(error)
  const advice = barrier ? `The browser shows ${barrier}. ${WAY_OUT}` : 'Check the address, and that its server runs.'
  return new ToolError('NAVIGATION_FAILED', `${address} did not load: ${error}. ${advice}`)
}

/** For a call on a tab that shows it already. */
export function errorPageError(error: string): ToolError {
  const barrier = barrierOf(error)
  const message = barrier
    ? `The browser shows ${barrier} in this tab: ${error}. ${WAY_OUT}`
    : `The tab shows the browser's error page: ${error}. Use reload, go or open.`
  return new ToolError('NAVIGATION_FAILED', message)
}

type Refused = { isTop: boolean; frameId: string; error: string | undefined; address: { url: string } }

/** For a document into which Chrome does not let our script, for this `reason`. */
export function refusalError(
  { isTop, frameId, error, address }: Refused,
  reason: string,
  redactor: Redactor,
): ToolError {
  if (!isTop)
    return new ToolError('FRAME_UNAVAILABLE', `Frame ${frameId} cannot be entered: ${redactor.quote(error ?? reason)}.`)
  if (error) return errorPageError(error)
  const advice = 'Open an http or https page in this tab.'
  return new ToolError('URL_REFUSED', `Chrome does not let extensions access ${redactor.quote(address.url)}. ${advice}`)
}

export function crashError(): ToolError {
  return new ToolError('TAB_CRASHED', 'The tab has crashed. Use reload to bring it back, or close it.')
}
