import { z } from 'zod'
import type { CdpPipe } from './cdp-pipe.ts'

const TURN_ON = 'chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })'

/**
 * Without Developer mode Chrome turns off an unpacked extension that reloads, as ours does after an upgrade. Windows
 * and macOS sign that preference, so it is set through the browser's own page.
 */
export async function turnOnDeveloperMode(cdp: CdpPipe): Promise<void> {
  const created = await cdp.send('Target.createTarget', { url: 'about:blank', hidden: true, background: true })
  const { targetId } = z.object({ targetId: z.string() }).parse(created)
  try {
    const attached = await cdp.send('Target.attachToTarget', { targetId, flatten: true })
    const { sessionId } = z.object({ sessionId: z.string() }).parse(attached)
    await cdp.send('Page.navigate', { url: 'chrome://extensions' }, sessionId)
    await cdp.send('Runtime.evaluate', { expression: TURN_ON, awaitPromise: true }, sessionId)
  } finally {
    await cdp.send('Target.closeTarget', { targetId })
  }
}
