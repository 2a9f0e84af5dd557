import { ToolError } from './errors.ts'
import { clip, MASK } from './text.ts'

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i
const BEFORE_AUTHORITY = /^\s*(?:(?:[a-z][a-z\d+.-]*:)?\/\/)?/i
/** A host that nobody would take for a user's name or a piece of a password, with its port. */
const EVIDENT_HOST = /^(?:localhost|[^:.]+(?:\.[^:.]+)+\.?|\[[\da-f:.]+\])(?::\d{1,5})?$/i
const SECRET_NAME = 'pass(?!port|enger)|pwd|\\bpw\\b|token|secret|key(?!word|board)|credential|signature|\\bauth\\b'
const SECRET_PARAMETER = new RegExp(`([?&#;][^=?&#;]{0,50}(?:${SECRET_NAME})[^=?&#;]{0,50}=)[^&#]+`, 'gi')

export function isSecretName(name: string): boolean {
  return new RegExp(`${SECRET_NAME}|authorization|session.?id|csrf|xsrf|jwt`, 'i').test(name)
}

export function isLoopbackUrl(url: string): boolean {
  return URL.canParse(url) && isLoopbackHost(new URL(url).hostname)
}

export function isLoopbackHost(hostname: string): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(hostname)
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url)
}

/** The HTTP(S) address that someone means by `example.com`, `localhost:3000` or a full URL. */
export function parseWebUrl(typed: string): URL {
  const text = typed.trim()
  const hasScheme = HAS_SCHEME.test(text)
  const candidate = hasScheme ? text : `http://${text.replace(/^\/\//, '')}`
  const refuse = (why: string): ToolError => new ToolError('URL_REFUSED', `${why} Give an http or https URL.`)
  if (!URL.canParse(candidate) || /^(\.|\/(?!\/)|\\)/.test(text))
    throw refuse(`"${clip(withoutCredentials(text), 80)}" is not a web address.`)
  const url = new URL(candidate)
  if (!isWebUrl(url.href)) throw refuse(`${url.protocol} addresses cannot be opened.`)
  if (url.username || url.password) {
    throw new ToolError(
      'URL_REFUSED',
      'A URL may not carry a user name or password. Leave them out and sign in on the page.',
    )
  }
  // Without a scheme, local servers and bare IP addresses rarely have a certificate; everything else has one.
  const isLocal = isLoopbackHost(url.hostname) || /^[\d.]+$|^\[|^[^.]+$/.test(url.hostname)
  return hasScheme || isLocal ? url : new URL(candidate.replace(/^http/, 'https'))
}

/** The address of a dev server on this machine, as `open_server` takes it. */
export function parseServerUrl(typed: string): URL {
  const url = parseWebUrl(typed)
  // A parsed URL has dropped a port that is its scheme's default, so the text decides.
  const hasPort = /^(https?:)?(\/\/)?[^/\\?#]+:\d+([/\\?#]|$)/i.test(typed.trim())
  if (hasPort && /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname)) return url
  throw new ToolError(
    'URL_REFUSED',
    'A server preview needs localhost, NAME.localhost, 127.0.0.1 or [::1] and a port, as in http://localhost:5173. Use open for other addresses.',
  )
}

export function isAtOrigin(url: string, origin: string): boolean {
  return URL.canParse(url) && new URL(url).origin === origin
}

/** `address` has no scheme. A password with `/`, `?` or `#` in it runs on past what a parser takes for the host. */
function withoutUser(address: string): string {
  const authority = address.split(/[/?#]/, 1)[0] ?? ''
  const hostAt = authority.lastIndexOf('@') + 1
  const lastAt = address.lastIndexOf('@') + 1
  if (lastAt === hostAt || !authority.includes(':')) return address.slice(hostAt)
  if (!EVIDENT_HOST.test(authority.slice(hostAt))) return `${MASK}@${address.slice(lastAt)}`
  // With a password and two possible hosts, showing one could leak the password or name the wrong site.
  return authority.slice(0, hostAt).includes(':') ? MASK : address.slice(hostAt)
}

/** An address fit to show: no user name or password, and no value of a parameter named like a secret. It need not parse. */
export function withoutCredentials(url: string): string {
  const scheme = BEFORE_AUTHORITY.exec(url)?.[0] ?? ''
  const address = withoutUser(url.slice(scheme.length)).replace(/:\/\/[^/?#]*@/g, '://')
  return scheme + address.replace(SECRET_PARAMETER, `$1${MASK}`)
}
