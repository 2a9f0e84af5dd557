import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import mime from 'mime'
import { type Disk, piecesOf } from '../files/disk.ts'
import { isUndeclaredUtf8 } from './encoding.ts'
import { findServed, NO_FILE, type ServedFile, versionOf } from './served-files.ts'

const NOT_SERVED = 'No such file in the project. Dotfiles, key files and links that lead outside are never served.'
const OUT_OF_REACH = 'The project is on another machine, and its agent is not connected now.'

function refuse(response: ServerResponse, status: number, why: string, headers: OutgoingHttpHeaders = {}): void {
  response.writeHead(status, { 'content-type': 'text/plain', ...headers }).end(why)
}

/** The one kind of range that media elements ask for. Any other gets the whole file, as HTTP allows. */
function rangeOf(request: IncomingMessage, size: number): { start: number; end: number } | undefined {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? []
  const range = { start: Number(from), end: Math.min(to ? Number(to) : size, size - 1) }
  return range.start <= range.end ? range : undefined
}

async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  disk: Disk,
  file: ServedFile,
): Promise<void> {
  const { given, stats } = file
  const range = rangeOf(request, stats.size)
  const { start, end } = range ?? { start: 0, end: stats.size - 1 }
  const type = mime.getType(given) ?? 'application/octet-stream'
  response.writeHead(range ? 206 : 200, {
    // A charset here would overrule the file's own declaration.
    'content-type': (await isUndeclaredUtf8(disk, file, type)) ? `${type}; charset=utf-8` : type,
    'content-length': end - start + 1,
    'accept-ranges': 'bytes',
    etag: versionOf(stats),
    ...(range && { 'content-range': `bytes ${start}-${end}/${stats.size}` }),
  })
  if (request.method === 'HEAD') response.end()
  else await pipeline(piecesOf(disk, given, stats, start, end + 1), response)
}

/** Answers one request for a file of the project. Whoever does not know the origin's name learns nothing. */
export async function respond(
  request: IncomingMessage,
  response: ServerResponse,
  site: { origin: string; disk: Disk },
): Promise<void> {
  response.setHeader('cache-control', 'no-store').setHeader('referrer-policy', 'no-referrer')
  if (`http://${request.headers.host}` !== site.origin || !request.url?.startsWith('/')) {
    return refuse(response, 403, 'Forbidden.')
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return refuse(response, 405, 'A file preview only serves files.', { allow: 'GET, HEAD' })
  }
  const { pathname, search } = new URL(site.origin + request.url)
  const file = await findServed(site.disk, pathname).catch(() => null)
  if (file === null) return refuse(response, 503, OUT_OF_REACH)
  if (file?.stats.kind === 'file') return sendFile(request, response, site.disk, file)
  if (file?.stats.kind === 'folder' && !pathname.endsWith('/')) {
    response.writeHead(302, { location: `${site.origin}${pathname}/${search}` }).end()
  } else refuse(response, 404, NOT_SERVED, { etag: NO_FILE })
}
