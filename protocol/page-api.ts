import { z } from 'zod'
import { gestureSchema, momentSchema } from './flows/recording.ts'
import { CONSENT_METHODS } from './page-methods/consent.ts'
import { DATA_METHODS } from './page-methods/data.ts'
import { DEVELOPER_METHODS } from './page-methods/developer.ts'
import { FLOW_PAGE_METHODS } from './page-methods/flows.ts'
import { FORM_METHODS } from './page-methods/forms.ts'
import { clipSchema, GUARD_METHODS } from './page-methods/guards.ts'
import { FRAME_METHODS, INPUT_METHODS } from './page-methods/input.ts'
import { method, none } from './page-methods/method.ts'
import { READ_METHODS } from './page-methods/read.ts'
import { SETTLE_METHODS } from './page-methods/settle.ts'
import type { Secret } from './redact.ts'
import { errorSchema, secretSchema } from './result.ts'

export type { Spot, Stakes } from './page-methods/consent.ts'
export type { Clip } from './page-methods/guards.ts'
export type { Box, Interception, Point, Slot } from './page-methods/input.ts'
export type { Outline, ViewRequest } from './page-methods/read.ts'
export type { Shortcut } from './page-methods/settle.ts'

// What the service worker may ask of the script in a page. That script imports only the types, so zod stays out of it.

/** `channel` tells one hand-over of a tab from the next. */
export type Standing = { channel: string; isAgentsTurn: boolean }

export const SESSION_METHODS = {
  hello: method<Standing & { loadedUnwatched: boolean; silentTimers: number[] }>()(z.object({ token: z.string() })),
  /** Ends the session, and takes all that we put in the page out of it. */
  release: method<null>()(none),
}

export const PAGE_METHODS = {
  ...SESSION_METHODS,
  ...SETTLE_METHODS,
  ...READ_METHODS,
  ...GUARD_METHODS,
  ...INPUT_METHODS,
  ...FRAME_METHODS,
  ...FORM_METHODS,
  ...DATA_METHODS,
  ...CONSENT_METHODS,
  ...DEVELOPER_METHODS,
  ...FLOW_PAGE_METHODS,
}

export type PageMethod = keyof typeof PAGE_METHODS
export type PageParams<Name extends PageMethod> = Exclude<(typeof PAGE_METHODS)[Name]['params'], undefined>
export type PageAnswer<Name extends PageMethod> = z.infer<(typeof PAGE_METHODS)[Name]['answer']>

export type PageCall = { [Name in PageMethod]: { method: Name; params: PageParams<Name> } }[PageMethod]
/**
 * A call that a busy page gets to only after `notAfter` does nothing. Nor does a prefetched one that another trip has
 * overtaken, such as the trip that ends a cancelled action.
 */
export type PageRequest = PageCall & { notAfter: number; isPrefetched?: boolean }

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
  /** Chrome blocks this document's writes, until the user's next input. */
  blocksWrites?: boolean
  /** What the user does in the document is recorded for a flow. */
  isRecording?: boolean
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
  /** The alert and status texts on show, each with the time at which it came. */
  messages: z.array(z.object({ text: z.string(), at: z.number() })).optional(),
})
export type PageReply = z.infer<typeof pageReplySchema>

/** What the script in a page tells the worker unasked. */
export const pageNoticeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('userInput') }),
  z.object({ kind: z.literal('userEdit') }),
  /** It says nothing. Its arrival starts a worker that has stopped. */
  z.object({ kind: z.literal('wake') }),
  /** An alert or status text has gone without having been in an answer. */
  z.object({ kind: z.literal('announced'), text: z.string() }),
  /** A long timer has run. `site` stands for its place in the page's code. */
  z.object({ kind: z.literal('timerRan'), site: z.number(), wasSilent: z.boolean() }),
  /** A form was kept from being sent, since Chrome would have blocked it and left an error page. */
  z.object({ kind: z.literal('keptForm'), url: z.string() }),
  z.object({ kind: z.literal('keptEdit'), field: z.string() }),
  z.object({ kind: z.literal('blocked'), what: z.enum(['popup', 'link', 'download']), url: z.string() }),
  /** While a file is awaited. Without `url`, only the page can read it, and `holdFile` gives it. */
  z.object({ kind: z.literal('caught'), url: z.string().optional(), name: z.string() }),
  /** `notice`: a `prompt` or `copied` is to follow. */
  z.object({ kind: z.literal('expect'), what: z.enum(['popup', 'download', 'notice']) }),
  /** Without `what`, the browser turned out to ask nothing. */
  z.object({ kind: z.literal('prompt'), what: z.string().optional() }),
  /** `text` is the start of the clip, masked. An empty clip is a copy that came to nothing. */
  z.object({ kind: z.literal('copied'), clip: clipSchema, text: z.string() }),
  /** The worker answers with `giveClip`. */
  z.object({ kind: z.literal('wantsClip') }),
  /** Without a gesture: the user has begun to type, which ends the step before. */
  z.object({ kind: z.literal('gesture'), gesture: gestureSchema.optional(), moment: momentSchema }),
  /** While the user is recorded: an alert or status text has come. */
  z.object({ kind: z.literal('message'), text: z.string() }),
  /** The document is back from the back-forward cache. The reply is its tab's `Standing`, or null. */
  z.object({ kind: z.literal('returned') }),
])
export type PageNotice = z.infer<typeof pageNoticeSchema>
