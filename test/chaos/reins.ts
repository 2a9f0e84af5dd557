import { PANEL_PORT } from '../../protocol/panel-link.ts'
import { type Chromium, EXTENSION_ORIGIN } from '../support/chromium.ts'
import { until } from '../support/index.ts'

/** Runs in a page of the extension, and sends what the panel's button would. */
function steerInPage(name: string, label: string, action: string) {
  const port = chrome.runtime.connect({ name })
  const isEnded = action === 'startAgain'
  let isSent = false
  return new Promise((resolve, reject) => {
    port.onMessage.addListener(({ type, method, params, error }) => {
      if (type === 'answer') resolve(true)
      if (type === 'refusal') reject(new Error(error.message))
      if (method !== 'state' || isSent) return
      const { id } =
        params.conversations.findLast(
          (one) => one.label.startsWith(label) && (isEnded ? one.canStartAgain : one.state !== 'ended'),
        ) ?? {}
      isSent = true
      port.postMessage({ type: 'request', id: 1, method: 'steer', params: { conversationId: id, action } })
    })
  }).finally(() => port.disconnect())
}

/** Presses a button for the newest conversation with this label. The real panel would take too much of the processor. */
export async function steer(chromium: Chromium, label: string, action: string) {
  const url = `${EXTENSION_ORIGIN}/manifest.json`
  const open = (await chromium.targets()).find((target) => target.url === url)
  const { targetId } = open ?? (await chromium.cdp.send('Target.createTarget', { url, background: true }))
  await chromium.attached(targetId, async (session) => {
    const evaluate = (expression) => session.send('Runtime.evaluate', { expression, awaitPromise: true })
    await until("the extension's page", async () => (await evaluate('Boolean(self.chrome?.runtime?.id)')).result.value)
    const { exceptionDetails } = await evaluate(`(${steerInPage})(...${JSON.stringify([PANEL_PORT, label, action])})`)
    if (exceptionDetails) throw new Error(`${action} failed for ${label}: ${exceptionDetails.exception?.description}`)
  })
}
