import { z } from 'zod'
import { ownText, viewText } from './text-kinds.ts'

// What the worker learns of a call for the journal alone. Journals store these: a field may be added, and none may
// change its meaning.

/** An element as a person would describe it. Unlike a ref, this outlives its document. */
export const locatorSchema = z.object({
  role: ownText(),
  name: viewText(),
  /** The words of its table row, list item or card. */
  row: viewText().optional(),
  /** The name of the dialog, form or region that it is in. */
  section: viewText().optional(),
  testId: z.string().optional(),
})
export type Locator = z.infer<typeof locatorSchema>

const actionTraceSchema = z.object({
  /** `documents` are the addresses from the top page down to the element's frame. */
  target: locatorSchema.extend({ documents: z.array(z.string()) }).optional(),
  /** The page is known to have got the input. `dispatched` says only that it may have. */
  wasDelivered: z.boolean().optional(),
  /** The requests that may have changed something on a server. `status` is absent if there was no answer in time. */
  writes: z.array(z.object({ method: ownText(), url: z.string(), status: ownText().optional() })).optional(),
})

export const traceSchema = actionTraceSchema.extend({
  /** The page that the tab showed when the call began. */
  page: z.object({ url: z.string(), title: z.string() }).optional(),
  /** One for each step of a batch that began. */
  steps: z.array(actionTraceSchema).optional(),
})
export type Trace = z.infer<typeof traceSchema>
