import type { WorkerLink } from './worker-link.ts'

/** Tells the worker whether the user can see this panel. They cannot while they are in another window or program. */
export function reportPresence({ peer }: WorkerLink): void {
  const report = async (): Promise<void> => {
    const { focused } = await chrome.windows.getCurrent()
    peer.value.notify('inSight', focused && document.visibilityState === 'visible')
  }
  peer.subscribe(report)
  chrome.windows.onFocusChanged.addListener(report)
  document.addEventListener('visibilitychange', report)
}
