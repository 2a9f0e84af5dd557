import { z } from 'zod'
import { messageText, ownText, viewText } from './text-kinds.ts'

export const ERROR_CODES = [
  'INVALID_ARGUMENT',
  'UNKNOWN_KEY',
  'TOO_LARGE',
  'BUSY',
  'NOT_CONNECTED',
  'AMBIGUOUS_BROWSER',
  'LAUNCH_FAILED',
  'CONNECTION_LOST',
  'INVALID_CONFIG',
  'UNKNOWN_TAB',
  'TAB_CLOSED',
  'TAB_CRASHED',
  'STALE_FRAME',
  'FRAME_UNAVAILABLE',
  'DEBUGGER_UNAVAILABLE',
  'DIALOG_OPEN',
  'NOT_FOUND',
  'AMBIGUOUS_SELECTOR',
  'STALE_REF',
  'NOT_VISIBLE',
  'DISABLED',
  'COVERED',
  'TARGET_CHANGED',
  'NOT_EDITABLE',
  'VALUE_REJECTED',
  'NO_SUCH_OPTION',
  'URL_REFUSED',
  'PATH_REFUSED',
  'BLOCKED_BY_POLICY',
  'APPROVAL_PENDING',
  'NAVIGATION_FAILED',
  'UNSAVED_CHANGES',
  'NO_VISION',
  'CAPTURE_FAILED',
  'STALE_SCREENSHOT',
  'PAGE_CHANGED',
  'TIMEOUT',
  'CANCELLED',
  'PAUSED',
  'ENDED',
  'NO_USER',
  'NEEDS_CONFIRMATION',
  'INVALID_FLOW',
  'UNEXPECTED',
  'MANUAL_STEP',
  'INTERNAL',
] as const
export type ErrorCode = (typeof ERROR_CODES)[number]

export const controlSchema = z.object({
  ref: ownText(),
  role: ownText(),
  name: viewText(),
  value: viewText().optional(),
  href: z.string().optional(),
  frameId: ownText().optional(),
  selector: ownText().optional(),
  checked: z.boolean().optional(),
  /** A box that is half ticked. */
  mixed: z.literal(true).optional(),
  selected: z.boolean().optional(),
  expanded: z.boolean().optional(),
  disabled: z.boolean().optional(),
  invalid: z.boolean().optional(),
  /** The page gives the control no name, so `name` is our guess. */
  guessed: z.literal(true).optional(),
  /** On a candidate: the text of its row, to tell like controls apart. */
  row: viewText().optional(),
})
export type Control = z.infer<typeof controlSchema>

/** A newer release may send a word that this one does not know, which must not cost the result that carries it. */
function growing<const Word extends string>(known: readonly Word[]): z.ZodType<Word> {
  return z.custom<Word>((word) => typeof word === 'string' && /^\w{1,40}$/.test(word)).meta({ known })
}

export const errorSchema = z.object({
  code: growing(ERROR_CODES),
  message: messageText(),
  candidates: z.array(controlSchema).optional(),
  options: z.array(z.string()).optional(),
})
export type ResultError = z.infer<typeof errorSchema>

export const viewportSchema = z.object({
  width: z.number(),
  height: z.number(),
  scrollX: z.number(),
  scrollY: z.number(),
})

export const pageSchema = z.object({
  text: viewText(),
  controls: z.array(controlSchema),
  nextOffset: z.number().optional(),
  viewport: viewportSchema,
  focus: ownText().optional(),
  frames: z.array(
    z.object({
      frameId: ownText(),
      url: z.string(),
      inspected: z.boolean(),
      state: z.enum(['loading', 'failed']).optional(),
    }),
  ),
  loading: z.literal(true).optional(),
})
export type Page = z.infer<typeof pageSchema>

export const observedSchema = z.object({
  matched: z.boolean(),
  count: z.number(),
  text: viewText().optional(),
  value: viewText().optional(),
  checked: z.boolean().optional(),
  mixed: z.literal(true).optional(),
  visible: z.boolean().optional(),
  selector: ownText().optional(),
  /** Set when the element is an iframe: the document inside it. */
  frameId: ownText().optional(),
  /** These three come with `styles`. The box is in its document's viewport. */
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
  styles: z
    .record(
      z.string(),
      z.object({ value: z.string(), rule: z.string().optional(), overridden: z.array(z.string()).optional() }),
    )
    .optional(),
  hiddenBy: z.string().optional(),
})
export type Observed = z.infer<typeof observedSchema>

const eventSchema = z.object({
  kind: growing([
    'dialog',
    'popup',
    'download',
    'blocked',
    'cancelled',
    'retired',
    'recovered',
    'navigated',
    'announced',
    'prompt',
    'clipboard',
  ]),
  text: messageText(),
  url: z.string().optional(),
  tabId: ownText().optional(),
  path: z.string().optional(),
  completed: z.number().optional(),
})
export type ResultEvent = z.infer<typeof eventSchema>

/** The fields that any tool's result may have. A tool's own fields are in its declaration's `output`. */
export const envelopeShape = {
  ok: z.boolean(),
  error: errorSchema.optional(),
  tabId: ownText().optional(),
  url: z.string().optional(),
  title: z.string().optional(),
  status: z.number().optional(),
  contentType: ownText().optional(),
  page: pageSchema.optional(),
  changes: viewText().optional(),
  observed: observedSchema.optional(),
  diagnostics: z.array(z.object({ level: ownText(), text: z.string() })).optional(),
  events: z.array(eventSchema).optional(),
  /** Remarks of our own on this result, with a page's words passed through `quote`. */
  notes: z.array(messageText()).optional(),
  /** The element that an action worked on. */
  target: z.object({ role: ownText(), name: viewText() }).optional(),
  completed: z.number().optional(),
  requested: z.number().optional(),
  dispatched: z.boolean().optional(),
  settled: z.literal(false).optional(),
  /** With `settled: false`: what the page has yet to do. */
  pending: messageText().optional(),
  /** What a view, value or text leaves out that paging will not reach, and how to get it. */
  partial: messageText().optional(),
  assetCache: z.enum(['disabled', 'enabled']).optional(),
  outdated: z.literal(true).optional(),
  /** What `resize` and `mock` have in force in the tab. */
  overrides: z.array(ownText()).optional(),
}
export type Envelope = z.infer<z.ZodObject<typeof envelopeShape>>
