import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import { EXTENSION_ID } from '../../../protocol/identity.ts'
import type { Message } from '../../../protocol/rpc.ts'
import type { CdpPipe } from '../../browser/cdp-pipe.ts'
import { parseJson } from '../../shared/json.ts'
import { poll } from '../../shared/poll.ts'

const START_MS = 10_000
const POLL_MS = 10

const targetsSchema = z.object({
  targetInfos: z.array(z.object({ targetId: z.string(), url: z.string(), browserContextId: z.string().optional() })),
})
const sessionSchema = z.object({ sessionId: z.string() })
const handleSchema = z.object({
  result: z.object({ objectId: z.string().optional() }),
  exceptionDetails: z.unknown().optional(),
})
const payloadSchema = z.object({ payload: z.string() })

type Listener = { onMessage(message: unknown): void; onClose(): void }

async function eventually<Value>(look: () => Promise<Value | undefined>): Promise<Value> {
  const found = await poll(look, { everyMs: POLL_MS, forMs: START_MS })
  if (found !== undefined) return found
  throw new ToolError(
    'LAUNCH_FAILED',
    'The isolated browser did not start the extension. Set TABREINS_BROWSER to a current Chrome or Chromium.',
  )
}

/** Carries messages to and from one context's service worker. Being attached also keeps that worker alive. */
export async function openWorkerPipe(
  cdp: CdpPipe,
  contextId: string,
  listener: Listener,
): Promise<(message: Message) => void> {
  const { targetId } = await eventually(async () => {
    const { targetInfos } = targetsSchema.parse(
      await cdp.send('Target.getTargets', { filter: [{ type: 'service_worker' }] }),
    )
    return targetInfos.find(({ url, browserContextId }) => browserContextId === contextId && url.includes(EXTENSION_ID))
  })
  const { sessionId } = sessionSchema.parse(await cdp.send('Target.attachToTarget', { targetId, flatten: true }))
  const stopListening = cdp.events.listen((event) => {
    if (event.sessionId === sessionId && event.method === 'Runtime.bindingCalled') {
      listener.onMessage(parseJson(payloadSchema.parse(event.params).payload))
    }
    const isDetached =
      event.method === 'Target.detachedFromTarget' && sessionSchema.parse(event.params).sessionId === sessionId
    if (!isDetached && !(event.sessionId === sessionId && event.method === 'Inspector.targetCrashed')) return
    stopListening()
    listener.onClose()
  })
  // The target appears before its script has run.
  const objectId = await eventually(async () => {
    await cdp.send('Runtime.addBinding', { name: 'tabreinsSend' }, sessionId)
    const answer = handleSchema.parse(
      await cdp.send('Runtime.evaluate', { expression: 'tabreinsPipe(tabreinsSend)' }, sessionId),
    )
    return answer.exceptionDetails ? undefined : answer.result.objectId
  })
  return (message) => {
    const call = {
      objectId,
      functionDeclaration: 'function (json) { this.receive(json) }',
      arguments: [{ value: JSON.stringify(message) }],
    }
    cdp.send('Runtime.callFunctionOn', call, sessionId).catch(() => {})
  }
}
