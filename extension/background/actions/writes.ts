import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Trace } from '../../../protocol/trace.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { Request } from '../page/request-watch.ts'

const NAMED_WRITES = 3
const TRACED_WRITES = 20
const PATH_CHARS = 100

/** The query is left out: it is long, and may hold a token. */
function pathOf(url: string, pageUrl: string): string {
  const { origin, host, pathname } = new URL(url)
  return pageUrl.startsWith(`${origin}/`) ? pathname : `${host}${pathname}`
}

/** A note on the requests that may have changed something on a server. Undefined if there were none. */
export function describeWrites({ op, tab }: ToolContext, writes: Request[]): string | undefined {
  const pageUrl = tab.documents.top?.address.url ?? ''
  const readable = writes.filter(({ sources = [] }) => sources.every((source) => !tab.blockFor(source)))
  const lines = readable.map(({ method, url, outcome = 'no answer yet' }) => {
    const request = `${method} ${pathOf(url, pageUrl)}`
    return `${op.redactor.quote(request, PATH_CHARS)} (${outcome})`
  })
  const named = [...new Set(lines)].slice(0, NAMED_WRITES)
  const more = lines.length > named.length ? `, ${lines.length} requests in all` : ''
  return named.length > 0 ? `The page sent ${named.join(', ')}${more}.` : undefined
}

export function tracedWrites(writes: Request[], redactor: Redactor): NonNullable<Trace['writes']> {
  return writes.slice(0, TRACED_WRITES).map(({ method, url, outcome, isOfNextPage }) => ({
    method,
    url: redactor.clip(withoutCredentials(url.replace(/[?#].*/, '')), LIMITS.urlChars),
    status: outcome,
    isOfNextPage,
  }))
}

/** For the journal. A call's reactions end last first. */
export function traceWrites(op: Operation, writes: Request[]): void {
  const traced = tracedWrites(writes, op.redactor)
  if (traced.length > 0) op.trace.writes = [...traced, ...(op.trace.writes ?? [])].slice(0, TRACED_WRITES)
}
