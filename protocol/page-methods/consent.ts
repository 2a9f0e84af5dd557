import { z } from 'zod'
import { boxSchema, type Interception, type Point, type Slot } from './input.ts'
import { method, none } from './method.ts'

/** `hints` are the words in a control's ID, classes, title and address, which say what an icon is for. */
const labelledSchema = z.object({ name: z.string(), hints: z.string() })

/** What a page shows of what using a control would do. Secrets are masked. */
const stakesSchema = labelledSchema.extend({
  /** A `link` leads to a web address, an `opener` shows a menu or a tab, and a `line` or a `text` takes typing. */
  kind: z.enum(['link', 'button', 'opener', 'toggle', 'choice', 'line', 'text', 'none']),
  /** The name is not the page's own, or has no words. */
  isNameless: z.boolean(),
  href: z.string().optional(),
  /** For a field: the button that Enter would press, or else the one beside it. */
  button: labelledSchema.optional(),
  form: z
    .object({
      /** This control, or Enter in it, sends the form. */
      isSent: z.boolean(),
      hasSubmit: z.boolean(),
      posts: z.boolean(),
      /** Its heading, and the words in its address and ID. */
      about: z.string(),
    })
    .optional(),
  /** What the fields around it are for. `message` is a text of several lines that has been written. */
  takes: z.array(z.enum(['password', 'newPassword', 'card', 'search', 'message'])),
  dialog: z.object({ title: z.string(), text: z.string() }).optional(),
  row: z.string().optional(),
  /** For a native list or a radio button: the choices that an arrow key or a letter would pick at once. */
  reachable: z.array(z.string()).optional(),
  /** The labels of the options that were asked about. */
  choices: z.array(z.string()).optional(),
  values: z.array(z.string()),
  /** Differs whenever the control, its dialog, a value or a price beside it does, also behind a mask. */
  print: z.string(),
  box: boxSchema.optional(),
})
export type Stakes = z.infer<typeof stakesSchema>

/** A held element, whatever lies at a point, or whatever has the focus. */
export type Spot = { slot: Slot } | { point: Point } | 'focus'

export const CONSENT_METHODS = {
  stakes: method<{ at: Spot; choices?: string[] }>()(stakesSchema),
  /** While the user decides, input is theirs. */
  suspendInput: method<null>()(none),
  resumeInput: method<Interception>()(none),
}
