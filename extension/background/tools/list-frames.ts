import type { Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { describeFrames } from '../reading/frames.ts'

const LISTED_FRAMES = 200
/** The addresses share this many characters, down to what still shows each one's site. */
const ALL_URL_CHARS = 4_000
const SHORTEST_URL_CHARS = 50

export async function listFrames(context: ToolContext): Promise<Output<'list_frames'>> {
  const { op } = context
  const frames = await describeFrames(context)
  const urlChars = Math.max(SHORTEST_URL_CHARS, Math.floor(ALL_URL_CHARS / frames.length))
  if (frames.length > LISTED_FRAMES) op.note(`${frames.length - LISTED_FRAMES} more frames are left out.`)
  return {
    frames: frames.slice(0, LISTED_FRAMES).map((frame) => ({ ...frame, url: op.redactor.clip(frame.url, urlChars) })),
  }
}
