import type { CDPSession } from 'puppeteer-core'
import { z } from 'zod'
import type { Contender, Session } from '../contender.ts'
import { IMAGE } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import type { Stage } from '../stage.ts'
import { OUTCOME_SCRIPT } from './scripts.ts'

const pointSchema = z.object({ x: z.number(), y: z.number() })

async function attach({ browser }: Stage): Promise<CDPSession> {
  const root = await browser.target().createCDPSession()
  const page = (await root.send('Target.getTargets')).targetInfos.find(({ type }) => type === 'page')
  const session = page && (await root.connection()?.createSession(page))
  if (!session) throw new Error('The browser has no page.')
  await session.send('Page.enable')
  return session
}

/** The floor: the fewest protocol commands that do the work, with no check of any kind. */
async function start(stage: Stage): Promise<Session> {
  const cdp = await attach(stage)
  const evaluate = async (expression: string): Promise<unknown> =>
    (await cdp.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result.value
  async function open(url: string): Promise<void> {
    const loaded = new Promise((resolve) => cdp.once('Page.loadEventFired', resolve))
    await cdp.send('Page.navigate', { url })
    await loaded
  }
  async function click(selector: string, awaited?: string): Promise<string[]> {
    const { x, y } = pointSchema.parse(
      await evaluate(`document.querySelector('${selector}').getClientRects()[0].toJSON()`),
    )
    const at = { x: x + 5, y: y + 5, button: 'left', clickCount: 1 } as const
    await Promise.all([
      cdp.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...at }),
      cdp.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...at }),
    ])
    if (awaited) await evaluate('new Promise((done) => new MutationObserver(done).observe(out, { childList: true }))')
    return [String(await evaluate(OUTCOME_SCRIPT))]
  }
  return {
    open,
    first: (url) => open(url).then(async () => [String(await evaluate('document.body.innerText'))]),
    click,
    async knownForm(): Promise<string[]> {
      for (const { id, value } of FORM_FIELDS) {
        await evaluate(`document.getElementById('${id}').focus()`)
        await cdp.send('Input.insertText', { text: value })
      }
      return click('#send')
    },
    screenshot: async () => [(await cdp.send('Page.captureScreenshot')).data ? IMAGE : ''],
    close: () => cdp.detach(),
  }
}

export const RAW_CDP: Contender = { name: 'raw CDP', kind: 'other', start }
