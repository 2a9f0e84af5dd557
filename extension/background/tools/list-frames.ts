import { clip } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'
import { listFrames as framesOf } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

const LISTED_FRAMES = 200
/** The addresses share this many characters, down to what still shows each one's site. */
const ALL_URL_CHARS = 4_000
const SHORTEST_URL_CHARS = 50

export async function listFrames(op: Operation, tab: Tab): Promise<void> {
  const frames = await framesOf(op, tab)
  const urlChars = Math.max(SHORTEST_URL_CHARS, Math.floor(ALL_URL_CHARS / frames.length))
  op.report({ frames: frames.slice(0, LISTED_FRAMES).map((frame) => ({ ...frame, url: clip(frame.url, urlChars) })) })
  if (frames.length > LISTED_FRAMES) op.note(`${frames.length - LISTED_FRAMES} more frames are left out.`)
}
