import type { Protocol } from 'devtools-protocol'
import type { DebuggerSession } from './session.ts'

// Navigation and captures: commands of the Page domain that leave no setting behind.

export type CaptureArea = Pick<Protocol.Page.CaptureScreenshotRequest, 'clip' | 'captureBeyondViewport'>

/** The page loads as if typed in the address bar, which is what sites and their cookies expect. */
export function navigateTo(session: DebuggerSession, url: string, referrer?: string): Promise<{ errorText?: string }> {
  const from = referrer && { referrer, referrerPolicy: 'strictOriginWhenCrossOrigin' as const }
  return session.send('Page.navigate', { url, transitionType: 'typed', ...from })
}

/** The entry that is `steps` away from the present one, if there is one. */
export async function historyEntry(
  session: DebuggerSession,
  steps: number,
): Promise<Protocol.Page.NavigationEntry | undefined> {
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory')
  return entries[currentIndex + steps]
}

export function goToHistoryEntry(session: DebuggerSession, entryId: number): Promise<unknown> {
  return session.send('Page.navigateToHistoryEntry', { entryId })
}

export function clearHistory(session: DebuggerSession): Promise<unknown> {
  return session.send('Page.resetNavigationHistory')
}

/** A PNG in base64. */
export async function capturePng(session: DebuggerSession, area: CaptureArea): Promise<string> {
  return (await session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true, ...area })).data
}

export function layoutMetrics(session: DebuggerSession): Promise<Protocol.Page.GetLayoutMetricsResponse> {
  return session.send('Page.getLayoutMetrics')
}

/** The debugger's own ID of the top frame. It answers while a navigation is held up. */
export async function topFrameId(session: DebuggerSession): Promise<string> {
  return (await session.send('Target.getTargetInfo')).targetInfo.targetId
}
