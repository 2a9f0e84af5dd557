import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { ToldEvent } from '../tabs/conversation.ts'
import type { Source } from './downloads.ts'

/** A window that has not appeared this long after the page asked for it was stopped by Chrome's popup blocker. */
const APPEARS_MS = 500

export function blockedWindow(url: string): ToldEvent {
  const advice = isWebUrl(url) ? ' Use open if you need it.' : ''
  return {
    kind: 'popup',
    blocked: isWebUrl(url) || /^(about|blob):|^$/.test(url) ? 'popups' : undefined,
    text: `A new window was blocked.${advice}`,
    url: clip(url, LIMITS.urlChars),
  }
}

/** Makes an action wait for a window that the page asks for, and reports one that the browser itself refuses. */
export function watchWindows(source: Source & { openedWindowAt: number }): void {
  source.debugger.on('Page.windowOpen', ({ url, userGesture }) => {
    if (source.driver !== 'agent') return
    const askedAt = Date.now()
    source.expected.add('popup')
    if (userGesture) return
    setTimeout(() => {
      if (source.openedWindowAt < askedAt) source.conversation.tell(blockedWindow(url))
      source.expected.delete('popup')
      source.changed.beat()
    }, APPEARS_MS)
  })
}
