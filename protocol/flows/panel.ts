import { z } from 'zod'
import { errorSchema } from '../result.ts'

/** Without `project`, it is among the user's own flows, in the home folder. */
export const flowPlaceSchema = z.object({ project: z.string().optional(), path: z.string() })
export type FlowPlace = z.infer<typeof flowPlaceSchema>

const flowListingSchema = flowPlaceSchema.extend({
  name: z.string(),
  /** Each in words. */
  steps: z.array(z.string()),
  inputs: z.array(z.object({ name: z.string(), default: z.string().optional(), secret: z.boolean().optional() })),
  /** Why the file cannot be run. */
  problem: z.string().optional(),
})
export type FlowListing = z.infer<typeof flowListingSchema>

export const flowOutcomeSchema = z.object({
  completed: z.number(),
  requested: z.number(),
  error: errorSchema.optional(),
  notes: z.array(z.string()),
})

const named = z.object({ conversationId: z.string() })
export const inputValuesSchema = z.record(z.string(), z.string())

/** What the panel asks of the host. */
export const FLOW_METHODS = {
  listFlows: { params: z.object({ projects: z.array(z.string()) }), result: z.array(flowListingSchema) },
  /** The steps that a flow of this conversation would have, and the values in them that could become inputs. */
  draftFlow: {
    params: named,
    result: z.object({
      steps: z.array(z.string()),
      values: z.array(z.object({ name: z.string(), value: z.string() })),
    }),
  },
  saveFlow: {
    params: named.extend({ name: z.string(), inputs: inputValuesSchema }),
    result: z.object({ file: z.string(), notes: z.array(z.string()) }),
  },
}
