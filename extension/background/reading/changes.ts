import { LIMITS } from '../../../protocol/limits.ts'
import type { Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { bestEffort, canAnswer } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { FramedText } from './framed-text.ts'
import { framesOnShow } from './page.ts'

const NAMED_FRAMES = 5

/** Undefined if the frame could not be read. */
async function changesIn(op: Operation, joined: FramedText, frame: PageDocument): Promise<string | undefined> {
  if (frame.shownAt === undefined) return joined.read(frame)
  const changes = await bestEffort(op, frame.call(op, 'changes', { tokens: joined.tokensLeft }))
  if (!changes?.text) return changes?.text
  return `[frame ${frame.frameId}]\n${await joined.add(frame, changes)}\n[end of frame]`
}

/** What differs from the last look, in the top document and its visible frames. A new frame is shown whole. */
export async function changesOf(context: ToolContext, top: PageDocument): Promise<string> {
  const { op, tab } = context
  const { actedIn } = context
  const joined = new FramedText(context, { tokens: LIMITS.viewTokens })
  const [earlierUrl, lookedAt] = [top.shownAt, tab.documents.lookedAt]
  const tokens = actedIn && !actedIn.isTop ? LIMITS.viewTokens / 2 : LIMITS.viewTokens
  const lines = [await joined.add(top, await top.call(op, 'changes', { tokens }))]
  if (top.shownAt !== earlierUrl) lines.unshift(`~ address: ${op.redactor.clip(top.shownAt ?? '', LIMITS.urlChars)}`)
  const isFollowed = (frame: PageDocument): boolean =>
    !joined.inspected.has(frame) && (frame.shownAt !== undefined || frame.createdAt > lookedAt || frame === actedIn)
  const frames = tab.documents.known.some(isFollowed) ? await framesOnShow(context, isFollowed) : []
  const unread = tab.documents.known.filter((frame) => isFollowed(frame) && frame.shownAt && !canAnswer(frame))
  // The frame that took the input comes first, so that others cannot crowd it out.
  for (const frame of frames.toSorted((one, other) => Number(other === actedIn) - Number(one === actedIn))) {
    if (!isFollowed(frame)) continue
    const text = joined.hasRoom ? await changesIn(op, joined, frame) : undefined
    if (text === undefined) unread.push(frame)
    else lines.push(text)
  }
  if (unread.length > 0) {
    const named = unread.slice(0, NAMED_FRAMES).map(({ frameId }) => frameId)
    const more = unread.length > named.length ? ` and ${unread.length - named.length} more` : ''
    lines.push(`(frames not read, which may have changed: ${named.join(', ')}${more})`)
  }
  tab.documents.lookedAt = Date.now()
  return lines.filter(Boolean).join('\n')
}
