import { z } from 'zod'
import { remoteSchema } from './browser-link.ts'
import { CLIENT_METHODS, callOptionsSchema } from './client-link.ts'
import { LIMITS } from './limits.ts'
import { PIECE_METHODS } from './project-link.ts'
import { errorSchema, replySchema } from './result.ts'

// Between a client and `tabreins relay` on the browser's machine. Each message is one line of JSON.

export const VIA_VARIABLE: string = 'TABREINS_VIA'
export const RELAY_KEY_VARIABLE: string = 'TABREINS_RELAY_KEY'

/**
 * A network that has gone closes nothing, so during a call the client pings. The relay gives up on the call well before
 * the client does: once the client has said CONNECTION_LOST, no more input is sent.
 */
export const HEARTBEAT = { everyMs: 3_000, relayWaitsMs: 12_000, clientWaitsMs: 20_000 } as const

/** The two ends may be of different releases, so a field may be added, and none may change its meaning. */
const helloSchema = callOptionsSchema.extend({
  /** Only a relay on a socket asks for it. */
  key: z.string().optional(),
  remote: remoteSchema,
  clientName: z.string().max(LIMITS.titleChars),
  conversation: z.string().optional(),
  defaultConversation: z.string().optional(),
  browser: z.string().optional(),
  launch: z.boolean().optional(),
  isolated: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
})
export type Hello = z.infer<typeof helloSchema>

export const RELAY_METHODS = {
  ...PIECE_METHODS,
  hello: { params: helloSchema, result: z.object({ release: z.string() }) },
  ping: { params: z.null(), result: z.null() },
  introduce: { params: z.null() },
  call: {
    params: z.object({ callId: z.number(), tool: z.string(), args: z.unknown(), withinMs: z.number().optional() }),
    result: replySchema,
  },
  refused: { params: z.object({ tool: z.string(), code: errorSchema.shape.code }) },
  endNamed: { params: z.null(), result: z.boolean() },
  close: { params: z.null(), result: z.null() },
}

const { rejoined: _, ...fromRelay } = CLIENT_METHODS
export const RELAYED_CLIENT_METHODS = fromRelay
