import { isAtOrigin } from '../../../protocol/urls.ts'
import type { DebuggerSession, EventParams } from '../browser/debugger.ts'

/** Stops every top-level request for another origin before it is sent, for as long as the debugger is attached. */
export function pinToOrigin(session: DebuggerSession, origin: string, onRefused: (url: string) => void): void {
  async function decide({ requestId, request, frameId }: EventParams<'Fetch.requestPaused'>): Promise<unknown> {
    // The top frame has its target's ID, which the browser gives even while the page hangs.
    const mayLoad =
      isAtOrigin(request.url, origin) || frameId !== (await session.send('Target.getTargetInfo')).targetInfo.targetId
    if (mayLoad) return session.send('Fetch.continueRequest', { requestId })
    onRefused(request.url)
    // Any other reason would put an error page in the place of the present one.
    return session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
  }

  session.setUps.push(async (sessionId) => {
    if (!sessionId) await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] })
  })
  // A request that the page has withdrawn meanwhile can no longer be answered.
  session.on('Fetch.requestPaused', (paused) => void decide(paused).catch(() => {}))
}
