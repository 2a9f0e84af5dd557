import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'
import { FramedText } from './framed-text.ts'
import { canAnswer, fromBystander } from './frames.ts'
import { framesOnShow } from './page.ts'

const NAMED_FRAMES = 5

/** Undefined if the frame could not be read. */
async function changesIn(op: Operation, joined: FramedText, frame: PageDocument): Promise<string | undefined> {
  if (frame.shownAt === undefined) return joined.read(frame)
  const changes = await fromBystander(op, frame.call(op, 'changes', { tokens: joined.tokensLeft }))
  if (!changes?.text) return changes?.text
  return `[frame ${frame.frameId}]\n${await joined.add(frame, changes)}\n[end of frame]`
}

/** What differs from the last look, in the top document and its visible frames. A new frame is shown whole. */
export async function changesOf(op: Operation, tab: Tab, top: PageDocument, actedIn?: PageDocument): Promise<string> {
  const joined = new FramedText(op, tab, { tokens: LIMITS.viewTokens })
  const [earlierUrl, lookedAt] = [top.shownAt, tab.lookedAt]
  const tokens = actedIn && !actedIn.isTop ? LIMITS.viewTokens / 2 : LIMITS.viewTokens
  const lines = [await joined.add(top, await top.call(op, 'changes', { tokens }))]
  if (top.shownAt !== earlierUrl) lines.unshift(`~ address: ${clip(top.shownAt ?? '', LIMITS.urlChars)}`)
  const isFollowed = (frame: PageDocument): boolean =>
    !joined.inspected.has(frame) && (frame.shownAt !== undefined || frame.createdAt > lookedAt || frame === actedIn)
  const frames = tab.documents.known.some(isFollowed) ? await framesOnShow(op, tab, isFollowed) : []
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
  tab.lookedAt = Date.now()
  return lines.filter(Boolean).join('\n')
}
