import type { PageNotice } from '../../../protocol/page-api.ts'

export function notify(notice: PageNotice): void {
  // This fails only when the extension has been reloaded, and then nobody is listening.
  if (chrome.runtime?.id) chrome.runtime.sendMessage(notice).catch(() => {})
}
