import type { Protocol } from 'devtools-protocol'
import type { DebuggerSession } from './session.ts'

export type MatchedStyles = Protocol.CSS.GetMatchedStylesForNodeResponse
type Sheet = Protocol.CSS.CSSStyleSheetHeader & { ownerAttributes(): Promise<string[]> }
export type StyleSource = { matched: MatchedStyles[]; sheets: Map<string, Sheet>; child: string | undefined }

const objectGroup = 'styles'

/** Our script's world has a number only within its session, so each is asked whether it holds the key. */
function findHeld(session: DebuggerSession, key: string, index: number): Promise<{ objectId: string; child?: string }> {
  const expression = `globalThis.tabreinsPage.styledElement(${JSON.stringify(key)}, ${index})`
  return Promise.any(
    [...session.ownWorlds.values()].map(async ({ id: contextId, child }) => {
      const { result, exceptionDetails } = await session.send(
        'Runtime.evaluate',
        { expression, contextId, objectGroup, silent: true },
        child,
      )
      if (exceptionDetails || !result.objectId) throw new Error('This document does not hold the element.')
      return { objectId: result.objectId, child }
    }),
  )
}

/** The rules that match each of the elements which a page holds under `key`. The domains are on only meanwhile. */
export async function matchedStyles(session: DebuggerSession, key: string, count: number): Promise<StyleSource> {
  const held = await Promise.all(Array.from({ length: count }, (_, index) => findHeld(session, key, index)))
  const child = held[0]?.child
  const sheets = new Map<string, Sheet>()
  const stopListening = session.on('CSS.styleSheetAdded', ({ header }, from) => {
    const ownerAttributes = async (): Promise<string[]> => {
      const owner = header.ownerNode && session.send('DOM.describeNode', { backendNodeId: header.ownerNode }, child)
      return (owner && (await owner.catch(() => undefined))?.node.attributes) || []
    }
    if (from === child) sheets.set(header.styleSheetId, { ...header, ownerAttributes })
  })
  try {
    await session.send('DOM.getDocument', { depth: 0 }, child)
    await session.send('CSS.enable', undefined, child)
    const matching = held.map(async ({ objectId }) => {
      const { nodeId } = await session.send('DOM.requestNode', { objectId }, child)
      return session.send('CSS.getMatchedStylesForNode', { nodeId }, child)
    })
    return { matched: await Promise.all(matching), sheets, child }
  } finally {
    stopListening()
    void Promise.allSettled([
      session.send('CSS.disable', undefined, child),
      session.send('DOM.disable', undefined, child),
      session.send('Runtime.releaseObjectGroup', { objectGroup }, child),
    ])
  }
}
