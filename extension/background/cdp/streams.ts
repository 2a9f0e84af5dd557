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
