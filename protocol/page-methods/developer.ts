import { z } from 'zod'
import { observedSchema } from '../envelope.ts'
import { type StoredItems, storedItemsSchema } from '../saved-sign-in.ts'
import { messageText, ownText } from '../text-kinds.ts'
import { findingSchema, metricsSchema } from '../tools/developer-tools.ts'
import { method, none } from './method.ts'

/** `weight` ranks findings, the worst highest. `others` were found under the same rule, and are not listed. */
const rankedFindingSchema = findingSchema.extend({ weight: z.number(), others: z.number().optional() })
export type RankedFinding = z.infer<typeof rankedFindingSchema>

const auditSchema = z.object({ findings: z.array(rankedFindingSchema), omissions: z.array(messageText()) })

const resourceSchema = z.object({ url: z.string(), ms: z.number(), bytes: z.number(), blocks: z.boolean() })
export type Resource = z.infer<typeof resourceSchema>

/** The same property may be set under its own name, or under a logical one such as `margin-inline-start`. */
const longhandsSchema = z.array(z.array(ownText()))

const pageToolSchema = z.object({ name: z.string(), description: z.string(), inputSchema: z.string() })

export const DEVELOPER_METHODS = {
  /** The page holds the element, and then the one that hides it, under `key`. */
  styles: method<{ selector: string; properties: string[]; key: string }>()(
    z
      .object({
        box: observedSchema.shape.box,
        values: z.array(
          z.object({ property: ownText(), value: z.string(), longhands: longhandsSchema, isAnimated: z.boolean() }),
        ),
        hiding: z.object({ text: z.string(), property: ownText().optional() }).optional(),
      })
      .nullable(),
  ),
  hasAxe: method<null>()(z.boolean()),
  auditAccessibility: method<null>()(auditSchema),
  auditLayout: method<{ isDevice: boolean }>()(auditSchema),
  auditPerformance: method<null>()(auditSchema.extend({ metrics: metricsSchema, resources: z.array(resourceSchema) })),
  readStorage: method<null>()(
    z.object({
      origin: ownText(),
      local: storedItemsSchema,
      session: storedItemsSchema,
      databases: z.array(z.string()),
      caches: z.array(z.string()),
    }),
  ),
  /** `remove` is a key to take out of both, or true for all. */
  writeStorage: method<{ local?: StoredItems; session?: StoredItems; remove?: string | true }>()(none),
  /** Null if the browser has no WebMCP. */
  pageTools: method<null>()(z.array(pageToolSchema).nullable()),
  startPageTool: method<{ name: string; input: string }>()(none),
  pageToolOutcome: method<null>()(z.object({ text: z.string(), hasFailed: z.boolean() })),
  cancelPageTool: method<null>()(none),
}
