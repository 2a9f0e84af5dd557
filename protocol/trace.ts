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
  isGuessed: z.boolean().optional(),
  /** Set in place of a name if it is no control. `role` is then its tag. */
  text: viewText().optional(),
  /** The row's texts one by one. One that `isOwn` is in no row nearby. */
  cells: z
    .array(z.object({ text: viewText(), isOwn: z.boolean().optional(), column: viewText().optional() }))
    .optional(),
  rowRole: z.enum(['row', 'listitem', 'article']).optional(),
  /** The words of its name and cells that most of its neighbours have too. Absent if it has no neighbours. */
  sharedWords: z.array(viewText()).optional(),
  inDialog: z.boolean().optional(),
  hasLookAlikes: z.boolean().optional(),
  /** What tells it from them. */
  hints: z.partialRecord(z.enum(['id', 'field', 'heading', 'holds', 'href']), z.string()).optional(),
})
export type Locator = z.infer<typeof locatorSchema>

/** `documents` are the addresses from the top page down to the element's frame. */
const placedLocatorSchema = locatorSchema.extend({ documents: z.array(z.string()) })
export type PlacedLocator = z.infer<typeof placedLocatorSchema>

const actionTraceSchema = z.object({
  target: placedLocatorSchema.optional(),
  /** Where a drag ended, or what turns a list's pages. */
  other: placedLocatorSchema.optional(),
  /** The element that was looked at, with what it showed. */
  observed: placedLocatorSchema
    .extend({ shown: viewText().optional(), value: viewText().optional(), checked: z.boolean().optional() })
    .optional(),
  /** The input went into a secret field. */
  isSecret: z.boolean().optional(),
  /** The words of each alert, confirm or prompt. */
  dialogs: z.array(z.string()).optional(),
  /** The page is known to have got the input. `dispatched` says only that it may have. */
  wasDelivered: z.boolean().optional(),
  /** The requests that may have changed something on a server. `status` is absent if there was no answer in time. */
  writes: z
    .array(
      z.object({
        method: ownText(),
        url: z.string(),
        status: ownText().optional(),
        isOfNextPage: z.boolean().optional(),
      }),
    )
    .optional(),
})

export const traceSchema = actionTraceSchema.extend({
  /** The page that the tab showed when the call began. */
  page: z.object({ url: z.string(), title: z.string() }).optional(),
  /** The alert and status texts that came during the call. */
  messages: z.array(viewText()).optional(),
  /** One for each step of a batch that began. */
  steps: z.array(actionTraceSchema).optional(),
})
export type Trace = z.infer<typeof traceSchema>
