import type { PageNotice } from '../../../protocol/page-api.ts'

/** Resolves once the worker has acted on it. */
export async function deliver(notice: PageNotice): Promise<void> {
  // This fails only when the extension has been reloaded, and then nobody is listening.
  if (chrome.runtime?.id) await chrome.runtime.sendMessage(notice).catch(() => {})
}

export function notify(notice: PageNotice): void {
  void deliver(notice)
}
