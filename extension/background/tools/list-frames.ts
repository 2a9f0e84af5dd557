import type { Operation } from '../operation.ts'
import { listFrames as framesOf } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

const LISTED_FRAMES = 100

export async function listFrames(op: Operation, tab: Tab): Promise<void> {
  const frames = await framesOf(op, tab)
  op.report({ frames: frames.slice(0, LISTED_FRAMES) })
  if (frames.length > LISTED_FRAMES) op.note(`${frames.length - LISTED_FRAMES} more frames are left out.`)
}
