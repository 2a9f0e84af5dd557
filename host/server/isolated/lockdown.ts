import { z } from 'zod'
import type { Result } from '../../../protocol/result.ts'
import type { CdpPipe } from '../../browser/cdp-pipe.ts'

/** Runs in every realm before the page's first script. Nothing else leads to these constructors. */
const LOCKDOWN = `
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (/^((Shared)?Worker$|ServiceWorker|(webkit)?RTC|WebTransport)/.test(name)) delete globalThis[name]
  }
  delete Navigator.prototype.serviceWorker
`

/** Each starts a page or a frame in a new process without waiting for us, so the browser runs with them off. */
export const UNLOCKABLE_FEATURES: string[] = ['IsolateSandboxedIframes', 'Prerender2']

/** How the browser words the use of something that the lockdown took. */
const MISSED =
  /\b((Shared)?Worker|ServiceWorker\w*|(webkit)?RTC\w+|WebTransport) is not (defined|a constructor)|undefined \(reading '(register|getRegistrations?)'\)/
const MISSED_NOTE =
  "Isolated conversations have no workers, WebRTC or WebTransport, so an error about one is not the page's fault. The page needs a conversation without --isolated."

const sessionSchema = z.object({ sessionId: z.string() })

/** The result, with a note if it shows the page failing for lack of what the lockdown took. */
export function explainLockdown(result: Result): Result {
  const { diagnostics = [], entries = [], page, changes, notes = [] } = result
  const texts = [...diagnostics, ...entries, page].map((shown) => shown?.text)
  return MISSED.test([...texts, changes].join('\n')) ? { ...result, notes: [...notes, MISSED_NOTE] } : result
}

function holdNew(type: 'page' | 'iframe'): Record<string, unknown> {
  return { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type }] }
}

/**
 * Takes workers, WebRTC and WebTransport from each page and frame as the browser makes it. The extension
 * cannot: it hears of a popup only once the popup's scripts are running.
 */
export async function lockDown(cdp: CdpPipe): Promise<void> {
  // A session has one rule for attaching, so this gets a session of its own.
  const root = sessionSchema.parse(await cdp.send('Target.attachToBrowserTarget')).sessionId
  const sessions = new Set([root])
  cdp.events.listen(({ method, params, sessionId: parent }) => {
    const session = sessionSchema.safeParse(params).data?.sessionId
    if (!session || !parent || !sessions.has(parent)) return
    if (method === 'Target.detachedFromTarget') sessions.delete(session)
    if (method !== 'Target.attachedToTarget') return
    sessions.add(session)
    // They take effect in this order. A target that is held may answer none until the last.
    void Promise.allSettled([
      cdp.send('Page.enable', {}, session),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: LOCKDOWN, runImmediately: true }, session),
      cdp.send('Target.setAutoAttach', holdNew('iframe'), session),
      cdp.send('Runtime.runIfWaitingForDebugger', {}, session),
    ])
  })
  await cdp.send('Target.setAutoAttach', holdNew('page'), root)
}
