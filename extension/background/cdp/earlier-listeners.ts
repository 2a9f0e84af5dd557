import type { Protocol } from 'devtools-protocol'
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping'

// The probe notes listeners as a page adds them. For a page that loaded before it, the debugger looks them up, once.

type Commands = ProtocolMapping.Commands
type Send = <Name extends keyof Commands>(
  method: Name,
  params: Commands[Name]['paramsType'][0],
) => Promise<Commands[Name]['returnType']>

const PRESS_EVENT = /^(click|dblclick|(mouse|pointer)(down|up))$/
/** The answer carries every listener's source, so its size follows the page's. */
const MOST_ELEMENTS = 30_000
/** Each node costs two commands. */
const MOST_NODES = 1_000
const objectGroup = 'earlier-listeners'

const TELL_PROBE = `function (name, listeners) {
  window.dispatchEvent(new CustomEvent(name, { detail: { target: this, listeners } }))
}`

async function documentIfMissed(send: Send, channel: string): Promise<string | undefined> {
  const isLate = `!dispatchEvent(new Event(${JSON.stringify(`${channel}:late`)}, { cancelable: true }))`
  const expression = `${isLate} && !document.all[${MOST_ELEMENTS}] && document`
  const { result } = await send('Runtime.evaluate', { expression, objectGroup, silent: true })
  return result.objectId
}

async function tellProbe(send: Send, channel: string, found: Protocol.DOMDebugger.EventListener[]): Promise<void> {
  const { object } = await send('DOM.resolveNode', { backendNodeId: found[0]?.backendNodeId, objectGroup })
  const listeners = found.map(({ type, handler }) => ({
    type,
    source: PRESS_EVENT.test(type) ? handler?.description : undefined,
  }))
  await send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: TELL_PROBE,
    arguments: [{ value: `${channel}:earlier` }, { value: listeners }],
    silent: true,
  })
}

export async function noteEarlierListeners(send: Send, channel: string): Promise<void> {
  const objectId = await documentIfMissed(send, channel)
  if (!objectId) return
  const { listeners } = await send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true })
  const byNode = [...Map.groupBy(listeners, ({ backendNodeId }) => backendNodeId).values()]
  const pressed = byNode.filter((found) => found.some(({ type }) => PRESS_EVENT.test(type)))
  await Promise.allSettled(pressed.slice(0, MOST_NODES).map((found) => tellProbe(send, channel, found)))
  await send('Runtime.releaseObjectGroup', { objectGroup })
}
