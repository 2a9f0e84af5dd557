import { fileURLToPath } from 'node:url'
import type { Server } from '@modelcontextprotocol/server'

const ANSWER_MS = 3_000

/** The first folder that the client has open. Undefined if it has none, or its protocol has no way to ask. */
export async function firstRootOf(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ANSWER_MS })
    const first = roots.find(({ uri }) => uri.startsWith('file:'))
    return first && fileURLToPath(first.uri)
  } catch {
    return undefined
  }
}
