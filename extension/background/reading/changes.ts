import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'
import { FramedText } from './framed-text.ts'
import { fromBystander } from './frames.ts'
import { framesOnShow } from './page.ts'

/** What differs from the last look, in the top document and its visible frames. A new frame is shown whole. */
export async function changesOf(op: Operation, tab: Tab, top: PageDocument, actedIn?: PageDocument): Promise<string> {
  const joined = new FramedText(op, tab, { tokens: LIMITS.viewTokens })
  const [earlierUrl, lookedAt] = [top.shownAt, tab.lookedAt]
  const hasFrames = tab.documents.known.length > 1
  const tokens = actedIn && !actedIn.isTop ? LIMITS.viewTokens / 2 : LIMITS.viewTokens
  const lines = [await joined.add(top, await top.call(op, 'changes', { tokens }))]
  if (top.shownAt !== earlierUrl) lines.unshift(`~ address: ${clip(top.shownAt ?? '', LIMITS.urlChars)}`)
  for (const frame of hasFrames ? await framesOnShow(op, tab) : []) {
    const isNews = frame.createdAt > lookedAt || frame === actedIn
    if (joined.inspected.has(frame) || (frame.shownAt === undefined && !isNews)) continue
    if (!joined.hasRoom) lines.push(`(frame ${frame.frameId} may have changed too)`)
    else if (frame.shownAt === undefined)
      lines.push((await joined.read(frame)) ?? `+ [frame ${frame.frameId}, not read]`)
    else {
      const changes = await fromBystander(op, frame.call(op, 'changes', { tokens: joined.tokensLeft }))
      if (changes?.text) lines.push(`[frame ${frame.frameId}]`, await joined.add(frame, changes), '[end of frame]')
    }
  }
  tab.lookedAt = Date.now()
  return lines.filter(Boolean).join('\n')
}
