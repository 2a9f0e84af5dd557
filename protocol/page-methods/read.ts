import { z } from 'zod'
import { controlSchema, observedSchema, secretSchema, viewportSchema } from '../result.ts'
import { signInFieldSchema } from '../stored-secrets.ts'
import { messageText } from '../text-kinds.ts'
import { locatorSchema } from '../trace.ts'
import { method } from './method.ts'

/** Sentences on what an answer leaves out, for the result's `partial`. */
const omissions = z.array(messageText()).optional()

/** Text with its controls. An iframe's place in `text` is marked by `frameMark(key)`, for the worker to fill in. */
const outlineSchema = z.object({
  text: z.string(),
  controls: z.array(controlSchema),
  frameKeys: z.array(z.number()),
  tokens: z.number(),
  omissions,
  signInFields: z.array(signInFieldSchema).optional(),
})
export type Outline = z.infer<typeof outlineSchema>

export type ViewRequest = {
  selector?: string
  query?: string
  offset?: number
  limit?: number
  selectors?: boolean
  tokens: number
}

export const READ_METHODS = {
  about: method<null>()(
    z.object({
      url: z.string(),
      viewport: viewportSchema,
      pixelRatio: z.number(),
      /** Where the screen's corner is in the page's coordinates. A phone can show just a part of the viewport. */
      pan: z.object({ x: z.number(), y: z.number() }),
    }),
  ),
  view: method<ViewRequest>()(
    outlineSchema.extend({
      nextOffset: z.number().optional(),
      viewport: viewportSchema,
      focus: z.string().optional(),
      loading: z.boolean(),
      isEmpty: z.boolean(),
      isPdf: z.boolean().optional(),
      /** How many WebMCP tools the document offers. */
      tools: z.number().optional(),
    }),
  ),
  changes: method<{ tokens: number }>()(outlineSchema),
  observe: method<{ selector: string }>()(
    observedSchema.extend({ frameKey: z.number().optional(), omissions, locator: locatorSchema.optional() }),
  ),
  markdown: method<{ selector?: string; offset: number; maxChars: number }>()(
    z.object({
      text: z.string(),
      nextOffset: z.number().optional(),
      frameKeys: z.array(z.number()),
      omissions,
      /** The text has to be got in another way: from the host, or by copying it out of the editor that was named. */
      needs: z.enum(['pdf', 'copy']).optional(),
    }),
  ),
  isShown: method<{ selector?: string; text?: string }>()(z.boolean()),
  /** Whether a value that is about to be entered is a word that the page uses too. */
  classifySecret: method<{ text: string }>()(secretSchema),
}
