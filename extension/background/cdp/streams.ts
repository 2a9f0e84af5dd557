import type { DebuggerSession } from './session.ts'

/** Bytes in base64, a piece at a time. */
export type Pieces = AsyncIterable<string>

const PIECE_BYTES = 1_048_576

async function* piecesOf(session: DebuggerSession, handle: string, child?: string): Pieces {
  try {
    for (let isOver = false; !isOver; ) {
      const { data, base64Encoded, eof } = await session.send('IO.read', { handle, size: PIECE_BYTES }, child)
      isOver = eof
      // Chrome gives a piece of a text as it is.
      if (data) yield base64Encoded ? data : btoa(unescape(encodeURIComponent(data)))
    }
  } finally {
    session.send('IO.close', { handle }, child).catch(() => {})
  }
}

export function textOfBase64(data: string): string {
  return new TextDecoder().decode(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)))
}

/** Has the page's own network stack fetch a text, with the page's cookies. Undefined if it fails or is too long. */
export async function loadText(
  session: DebuggerSession,
  { url, frameId, child }: { url: string; frameId: string; child: string | undefined },
  mostChars: number,
): Promise<string | undefined> {
  const options = { disableCache: true, includeCredentials: true }
  const { resource } = await session.send('Network.loadNetworkResource', { url, frameId, options }, child)
  if (!resource.success || !resource.stream) return undefined
  let bytes = ''
  for await (const piece of piecesOf(session, resource.stream, child)) {
    bytes += atob(piece)
    if (bytes.length > mostChars) return undefined
  }
  return textOfBase64(btoa(bytes))
}

/** The body of a paused response. The page can no longer have it, so the request must be failed afterwards. */
export async function* takeBody(session: DebuggerSession, requestId: string, child?: string): Pieces {
  const { stream } = await session.send('Fetch.takeResponseBodyAsStream', { requestId }, child)
  yield* piecesOf(session, stream, child)
}

/** The page as a PDF, on the paper that its style sheet asks for. */
export async function* printPage(session: DebuggerSession): Pieces {
  const options = { printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' } as const
  const { stream = '' } = await session.send('Page.printToPDF', options)
  yield* piecesOf(session, stream)
}
