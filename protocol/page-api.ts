import { z } from 'zod'
import type { Secret } from './redact.ts'
import { controlSchema, errorSchema, observedSchema, scrolledSchema, secretSchema, viewportSchema } from './result.ts'

// What the service worker may ask of the script in a page. That script imports only the types, so zod stays out of it.

const pointSchema = z.object({ x: z.number(), y: z.number() })
export type Point = z.infer<typeof pointSchema>
const boxSchema = pointSchema.extend({ width: z.number(), height: z.number() })
export type Box = z.infer<typeof boxSchema>

/** Text with its controls. An iframe's place in `text` is marked by `frameMark(key)`, for the worker to fill in. */
const outlineSchema = z.object({
  text: z.string(),
  controls: z.array(controlSchema),
  frameKeys: z.array(z.number()),
  tokens: z.number(),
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

/** An action holds its element under one of these names between calls. */
export type Slot = 'target' | 'other'
/** What to stop. `editedField` holds the user's text, so no link may take the page away. */
export type Interception = { popups: boolean; downloads: boolean; editedField?: string }

const none = z.null()
const method =
  <Params>() =>
  <Answer extends z.ZodType>(answer: Answer): { answer: Answer; params?: Params } => ({ answer })
const readback = z.object({ actual: z.array(z.string()), removed: z.boolean() })

/**
 * Why a page with nothing left to do need not wait for another frame. `unseen`: nobody will look at this moment of it.
 * `clicked`: the last input was a click, and the frame after that counts.
 */
export type Shortcut = 'unseen' | 'clicked'

export const SESSION_METHODS = {
  hello: method<{ channel: string; loadedUnwatched: boolean }>()(z.object({ token: z.string() })),
  /** Ends the session, and takes all that we put in the page out of it. */
  release: method<null>()(none),
}

export const SETTLE_METHODS = {
  nextMutation: method<null>()(none),
  nextFrame: method<null>()(none),
  /** Until what has changed so far has left the page's compositor. */
  untilDrawn: method<null>()(none),
  /**
   * Resolves once the page has the answers from `ended` and has stopped reacting, or `withinMs` has run out.
   * `beacons` are requests that it has sent and does not wait for. `requests` are the others since the last answer.
   */
  settle: method<{ withinMs: number; afterLoad: boolean; ended?: string[]; shortcut?: Shortcut }>()(
    z.object({ isQuiet: z.boolean(), beacons: z.array(z.string()), requests: z.array(z.string()) }),
  ),
}

export const READ_METHODS = {
  about: method<null>()(
    z.object({
      url: z.string(),
      viewport: viewportSchema,
      pixelRatio: z.number(),
    }),
  ),
  view: method<ViewRequest>()(
    outlineSchema.extend({
      nextOffset: z.number().optional(),
      viewport: viewportSchema,
      focus: z.string().optional(),
      loading: z.boolean(),
      isEmpty: z.boolean(),
    }),
  ),
  changes: method<{ tokens: number }>()(outlineSchema),
  observe: method<{ selector: string }>()(observedSchema.extend({ frameKey: z.number().optional() })),
  markdown: method<{ selector?: string; offset: number; maxChars: number }>()(
    z.object({ text: z.string(), nextOffset: z.number().optional(), frameKeys: z.array(z.number()) }),
  ),
  isShown: method<{ selector?: string; text?: string }>()(z.boolean()),
  /** Whether a value that is about to be entered is a word that the page uses too. */
  classifySecret: method<{ text: string }>()(secretSchema),
}

export const GUARD_METHODS = {
  /** The user has taken over, in this document or another. */
  handBack: method<null>()(none),
  userEdits: method<null>()(z.array(z.string())),
  removeForeignFrames: method<{ ownKeys?: number[] }>()(z.number()),
}

export const INPUT_METHODS = {
  /** Input from now until `endInput` is the agent's. */
  beginInput: method<Interception>()(none),
  endInput: method<null>()(none),
  locate: method<{ selector: string; slot: Slot; need: 'visible' | 'enabled' }>()(
    z.object({ role: z.string(), name: z.string() }),
  ),
  aim: method<{ slot: Slot; repeat?: boolean; middleButton?: boolean }>()(pointSchema),
  guardClick: method<null>()(none),
  guardKeys: method<null>()(none),
  /** Keeps the next press from the page if it comes late, whatever it lands on. */
  guardPoint: method<null>()(none),
  cameLate: method<null>()(z.object({ patienceMs: z.number() }).nullable()),
  pointerIsAt: method<Point>()(z.boolean()),
  clickVerdict: method<null>()(z.object({ note: z.string().optional() })),
  /** The visible centre of a held element, with no hit check: during a drag the dragged thing covers everything. */
  centre: method<{ slot: Slot }>()(pointSchema),
  reveal: method<null>()(z.object({ box: boxSchema, fits: z.boolean(), isCut: z.boolean() })),
  scroll: method<{ held: boolean; deltaX?: number; deltaY?: number }>()(none),
  /** How far the last scroll went, and whether that is the end now that the page has answered it. Null if the page scrolled by its own means. */
  scrolled: method<null>()(scrolledSchema.nullable()),
  focus: method<{ repeat?: boolean; forTyping?: boolean }>()(none),
  /** `isBox`: a field for one or two characters, as in a row of code boxes. */
  focused: method<null>()(
    z.object({
      secret: z.boolean(),
      editable: z.boolean(),
      isBox: z.boolean().optional(),
      box: boxSchema.optional(),
      frameKey: z.number().optional(),
    }),
  ),
  /** From now on, a key that would land outside the field that is being typed in is kept from the page. */
  beginTyping: method<null>()(none),
  typingState: method<null>()(z.object({ hasStrayed: z.boolean(), wasKeyStopped: z.boolean() })),
  focusWindow: method<null>()(none),
  mark: method<{ on: 'target' | 'pointer' | 'focus'; forMs: number }>()(none),
  unmark: method<null>()(none),
  back: method<null>()(none),
  forward: method<null>()(none),
}

export const FRAME_METHODS = {
  /** In a child frame: its index among its parent's frames, or -1 after posting `nonce` to the parent instead. */
  announceToParent: method<{ nonce: string }>()(z.number()),
  keyOfChild: method<{ index: number; nonce: string }>()(z.number().nullable()),
  frameIsVisible: method<{ key: number }>()(z.boolean()),
  /** A point of a child frame in this document's viewport. With `check` it is scrolled into view and hit-tested. */
  liftPoint: method<{ key: number; point: Point; check: boolean }>()(pointSchema),
  frameUnder: method<Point>()(z.object({ key: z.number(), point: pointSchema }).nullable()),
  checkFrame: method<{ key: number; need: 'visible' | 'enabled' }>()(none),
  revealFrame: method<{ key: number }>()(none),
}

export const FORM_METHODS = {
  /** `before` and `expected` are not masked, and neither is the answer of `readValue`: the worker compares them. */
  planFill: method<{ value: string }>()(
    z.object({
      kind: z.enum(['field', 'editor', 'toggle', 'done']),
      before: z.string(),
      expected: z.string(),
      secret: z.boolean(),
    }),
  ),
  fillField: method<{ value: string }>()(none),
  pasteIntoEditor: method<{ value: string }>()(none),
  readValue: method<null>()(readback),
  planChoice: method<null>()(z.object({ native: z.boolean(), multiple: z.boolean() })),
  chooseNative: method<{ values: string[] }>()(none),
  /** The options of a native select that these values mean. It changes nothing. */
  matchNative: method<{ values: string[] }>()(z.object({ values: z.array(z.string()), labels: z.array(z.string()) })),
  /** Looks through the open list. A match is held as `other`. */
  findOption: method<{ value: string }>()(
    z.object({
      open: z.boolean(),
      multiple: z.boolean(),
      searchable: z.boolean(),
      /** The picker displays this value as chosen. Some then leave it out of the list. */
      isShown: z.boolean(),
      options: z.array(z.string()),
      match: z.object({ label: z.string(), selected: z.boolean() }).optional(),
    }),
  ),
  /** A choice that is neither wanted nor tried before. The control that removes it, if any, is held as `other`. */
  findLeftover: method<{ labels: string[]; tried: string[] }>()(
    z.object({ label: z.string().optional(), hasRemover: z.boolean().optional() }),
  ),
  /** Without `text` it puts back what the search field held. */
  searchOptions: method<{ text?: string }>()(none),
  scrollOptions: method<{ fromTop: boolean }>()(z.boolean()),
  readChoice: method<{ labels: string[]; multiple: boolean }>()(readback),
  addFilePiece: method<{ file: number; base64: string }>()(none),
  planUpload: method<null>()(z.enum(['input', 'chooser', 'drop'])),
  giveFiles: method<{ to: 'input' | 'drop'; files: { name: string; type: string; lastModified: number }[] }>()(none),
}

export const PAGE_METHODS = {
  ...SESSION_METHODS,
  ...SETTLE_METHODS,
  ...READ_METHODS,
  ...GUARD_METHODS,
  ...INPUT_METHODS,
  ...FRAME_METHODS,
  ...FORM_METHODS,
}

export type PageMethod = keyof typeof PAGE_METHODS
export type PageParams<Name extends PageMethod> = Exclude<(typeof PAGE_METHODS)[Name]['params'], undefined>
export type PageAnswer<Name extends PageMethod> = z.infer<(typeof PAGE_METHODS)[Name]['answer']>

export type PageCall = { [Name in PageMethod]: { method: Name; params: PageParams<Name> } }[PageMethod]
/** A call that a busy page gets to only after `notAfter` does nothing. */
export type PageRequest = PageCall & { notAfter: number }

/** Requests that run in turn, as far as the first that fails. */
export type PageTrip = {
  requests: PageRequest[]
  /** Chrome may run a script in the document that replaced the one it was meant for; the token tells them apart. */
  token?: string
  nextRef: number
  /** All of the conversation's secrets that this document's site may know. The page masks them before it cuts text. */
  secrets?: Secret[]
  /** Set if the conversation has other secrets too. The worker looks for those in the reply's `excerpts`. */
  wantsExcerpts?: boolean
}

const outcomeSchema = z.object({ value: z.unknown().optional(), error: errorSchema.optional() })
export type PageOutcome = z.infer<typeof outcomeSchema>

export const pageReplySchema = z.object({
  outcomes: z.array(outcomeSchema),
  /** Set if a service worker makes the page's requests. */
  workerOrigin: z.string().optional(),
  nextRef: z.number(),
  url: z.string(),
  title: z.string(),
  /** What this document's secret fields hold, and have held. */
  secrets: z.array(secretSchema),
  /** The text around what was read or matched, in which a secret that the answer cuts in two stands whole. */
  excerpts: z.array(z.string()).optional(),
})
export type PageReply = z.infer<typeof pageReplySchema>

/** What the script in a page tells the worker unasked. */
export const pageNoticeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('userInput') }),
  z.object({ kind: z.literal('userEdit') }),
  /** It says nothing. Its arrival starts a worker that has stopped. */
  z.object({ kind: z.literal('wake') }),
  z.object({ kind: z.literal('keptEdit'), field: z.string() }),
  z.object({ kind: z.literal('blocked'), what: z.enum(['popup', 'download', 'clipboard']), url: z.string() }),
  z.object({ kind: z.literal('expect'), what: z.enum(['popup', 'download']) }),
])
export type PageNotice = z.infer<typeof pageNoticeSchema>
