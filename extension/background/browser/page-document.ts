import { messageOf, ToolError } from '../../../protocol/errors.ts'
import {
  type PageAnswer,
  type PageCall,
  type PageMethod,
  type PageOutcome,
  type PageParams,
  type PageReply,
  type PageRequest,
  type PageTrip,
  pageReplySchema,
} from '../../../protocol/page-api.ts'
import { quote } from '../../../protocol/text.ts'
import { isAtOrigin } from '../../../protocol/urls.ts'
import pageFile from '../../content/main.ts?iife'
import type { Operation } from '../operation.ts'
import type { Pulse } from '../pulse.ts'
import { type Bar, barError } from '../sites/access.ts'
import { Companions, callOf, readAnswer } from './companions.ts'

/** A call that went unanswered may have given out refs, so this many are skipped. */
export const UNANSWERED_REFS: number = 1_000
const PRESENCE_MS = 100
const GIVES_REFS: PageMethod[] = ['view', 'changes', 'locate', 'markdown']
/** These protect what the user typed, and find a frame's place. Nothing that they answer reaches the agent. */
const ASKED_OF_ANY_SITE: PageMethod[] = ['userEdits', 'announceToParent']

export type TabContext = {
  chromeId: number
  channel: string
  refs: { nextRef: number }
  changed: Pulse
  preview?: { origin: string }
  barTo(document: PageDocument): Bar | undefined
  onSecret(secret: string): void
}
export type FrameAddress = { frameId: number; documentId: string; parentDocumentId?: string; url: string }

type CallOptions = {
  /** Makes the call input: it changes the page, unless it gets there later than this. */
  notAfter?: number
  /** Run just after the call, in case they are asked for next. They must change nothing. */
  looks?: PageCall[]
}

function callInPage(trip: string): unknown {
  return (globalThis as { tabreinsPage?: { call(trip: string): unknown } }).tabreinsPage?.call(trip)
}

export function staleFrame(): ToolError {
  return new ToolError('STALE_FRAME', 'That document has been replaced or removed. Inspect the page again.')
}

/** One document in one frame, and the way to the script that we run in it. */
export class PageDocument {
  readonly address: FrameAddress
  readonly createdAt: number = Date.now()
  stage: 'committed' | 'parsed' | 'loaded'
  /** Chrome's reason, if this is its error page. */
  error: string | undefined
  isGone = false
  /** The address at which the agent last saw this document. Undefined if it never has. */
  shownAt: string | undefined
  lastSaid: { op: Operation; url: string; title: string; workerOrigin?: string } | undefined
  /** The key that this document has for each child's frame, by Chrome's frame ID. */
  readonly childKeys = new Map<number, number>()
  readonly #tab: TabContext
  readonly #companions = new Companions()
  readonly #refRanges: [number, number][] = []
  readonly #wasUnwatched: boolean
  #token: Promise<string> | undefined
  /** When the page was first asked something, if it has answered nothing since. */
  #silentSince: number | undefined

  /** A document that is `loaded` when we meet it was there before us. */
  constructor(tab: TabContext, address: FrameAddress, stage: PageDocument['stage']) {
    this.#tab = tab
    this.address = address
    this.stage = stage
    this.#wasUnwatched = stage === 'loaded'
  }

  get isTop(): boolean {
    return this.address.frameId === 0
  }

  get frameId(): string {
    return this.isTop ? 'main' : `f${this.address.documentId.slice(0, 6).toLowerCase()}`
  }

  /** What keeps the agent out of this document, if anything. */
  get bar(): Bar | undefined {
    return this.#tab.barTo(this)
  }

  /** How long it has left us without any answer. */
  get silentMs(): number {
    return Date.now() - (this.#silentSince ?? Date.now())
  }

  gaveRef(ref: string): boolean {
    const number = Number(ref.slice(1))
    return this.#refRanges.some(([from, to]) => number >= from && number < to)
  }

  async call<Name extends PageMethod>(
    op: Operation,
    method: Name,
    params: PageParams<Name>,
    { notAfter, looks = [] }: CallOptions = {},
  ): Promise<PageAnswer<Name>> {
    const call = callOf(method, params)
    const seen = this.#companions.seenBy(op, call)
    if (seen) return readAnswer(method, this.#valueOf(seen))
    const [outcome, ...ofLooks] = await this.#travel(op, [call, ...looks], notAfter)
    this.#companions.keepSeen(op, looks, ofLooks)
    return readAnswer(method, this.#valueOf(outcome))
  }

  /** Goes with the operation's next call to this document, just before it. If this fails, that call throws instead. */
  callAhead<Name extends PageMethod>(
    op: Operation,
    method: Name,
    params: PageParams<Name>,
    onAnswer: (answer: PageAnswer<Name>) => void = () => {},
  ): void {
    const call = callOf(method, params)
    this.#companions.putAhead(op, { call, onAnswer: (value) => onAnswer(readAnswer(method, value)) })
  }

  /** Sends what `callAhead` has left waiting. */
  async flush(op: Operation): Promise<void> {
    await this.#travel(op, [])
  }

  /** A preview can get away while the debugger is lost, or to an address that needs no request. */
  requirePinnedOrigin(): void {
    const origin = this.#tab.preview?.origin
    if (!this.isTop || origin === undefined || isAtOrigin(this.address.url, origin)) return
    throw new ToolError(
      'URL_REFUSED',
      `This preview has left ${origin} for ${quote(this.address.url, 200)}. Open the preview in it again, or use open for flows that leave the origin.`,
    )
  }

  /** For what needs no answer and belongs to no operation, such as clean-up. */
  async tell<Name extends PageMethod>(method: Name, params: PageParams<Name>): Promise<void> {
    if (!this.#token || this.isGone) return
    // If it fails, the document has gone, and with it whatever there was to clean up.
    await this.#token.then((token) => this.#sendAlone(callOf(method, params), token)).catch(() => {})
  }

  place<Control extends { frameId?: string }>(control: Control): Control {
    return this.isTop ? control : { ...control, frameId: this.frameId }
  }

  /** Puts our script in the document, once. */
  greet(): Promise<string> {
    this.#token ??= this.#inject().catch((error: unknown) => {
      this.#token = undefined
      throw error
    })
    return this.#token
  }

  /** Sets `isGone` if the frame has been removed. Chrome says that at once, so a frame that is slow is still there. */
  async checkPresence(): Promise<void> {
    if (this.#silentSince !== undefined) return
    const asked = this.#execute({ target: this.#target, func: () => {}, injectImmediately: true }).catch(() => {})
    await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PRESENCE_MS))])
  }

  /** Applies a style sheet that the page cannot see or override. Returns the function that removes it. */
  async addStyle(css: string): Promise<() => Promise<void>> {
    const injection = { target: this.#target, css, origin: 'USER' } as const
    await chrome.scripting.insertCSS(injection)
    return () => chrome.scripting.removeCSS(injection).catch(() => {})
  }

  get #target(): { tabId: number; frameIds: number[] } {
    return { tabId: this.#tab.chromeId, frameIds: [this.address.frameId] }
  }

  async #inject(): Promise<string> {
    const [injected] = await this.#execute({ target: this.#target, files: [pageFile], injectImmediately: true })
    if (injected?.documentId !== this.address.documentId) throw this.#lost()
    const params = { channel: this.#tab.channel, loadedUnwatched: this.#wasUnwatched }
    const { outcomes } = await this.#sendAlone({ method: 'hello', params })
    return readAnswer('hello', this.#valueOf(outcomes[0])).token
  }

  /** Gives the outcomes of `own`, after seeing to the calls that went ahead of them. */
  async #travel(op: Operation, own: PageCall[], notAfter?: number): Promise<PageOutcome[]> {
    const ahead = this.#companions.takeAhead(op)
    const requests: PageRequest[] = [
      ...ahead.map(({ call }) => ({ ...call, notAfter: op.endsAt })),
      ...own.map((call) => ({ ...call, notAfter: notAfter ?? op.endsAt })),
    ]
    const methods = requests.map(({ method }) => method)
    if (methods.length === 0) return []
    // What the user typed is protected wherever the tab is.
    if (methods.some((method) => method !== 'userEdits')) this.requirePinnedOrigin()
    const bar = methods.every((method) => ASKED_OF_ANY_SITE.includes(method)) ? undefined : this.bar
    if (bar) throw barError(bar)
    const token = await op.do(() => this.#whileHere(this.greet()))
    const { refs } = this.#tab
    const { nextRef } = refs
    const givesRefs = methods.some((method) => GIVES_REFS.includes(method))
    if (givesRefs) refs.nextRef += UNANSWERED_REFS
    const send = (): Promise<PageReply> => this.#whileHere(this.#send({ requests, token, nextRef }))
    const reply = await (notAfter === undefined ? op.do(send) : op.sendInput(send))
    if (givesRefs && refs.nextRef === nextRef + UNANSWERED_REFS) refs.nextRef = reply.nextRef
    if (givesRefs && !this.isTop && reply.nextRef > nextRef) this.#refRanges.push([nextRef, reply.nextRef])
    for (const secret of reply.secrets) this.#tab.onSecret(secret.text)
    this.lastSaid = { op, url: reply.url, title: reply.title, workerOrigin: reply.workerOrigin }
    for (const { onAnswer } of ahead) onAnswer(this.#valueOf(reply.outcomes.shift()))
    return reply.outcomes
  }

  #valueOf(outcome: PageOutcome | undefined): unknown {
    if (!outcome?.error) return outcome?.value
    const { code, message, candidates, options } = outcome.error
    throw new ToolError(code, message, { options, candidates: candidates?.map((control) => this.place(control)) })
  }

  #sendAlone(call: PageCall, token?: string): Promise<PageReply> {
    return this.#send({ requests: [{ ...call, notAfter: Number.MAX_SAFE_INTEGER }], token, nextRef: 0 })
  }

  async #send(trip: PageTrip): Promise<PageReply> {
    const [answer] = await this.#execute({
      target: this.#target,
      func: callInPage,
      args: [JSON.stringify(trip)],
      injectImmediately: true,
    })
    if (typeof answer?.result !== 'string' || answer.documentId !== this.address.documentId) throw this.#lost()
    return pageReplySchema.parse(JSON.parse(answer.result))
  }

  async #execute(
    injection: chrome.scripting.ScriptInjection<[string], unknown>,
  ): Promise<chrome.scripting.InjectionResult<unknown>[]> {
    this.#silentSince ??= Date.now()
    try {
      return await chrome.scripting.executeScript(injection)
    } catch (error) {
      throw this.#explain(error)
    } finally {
      this.#silentSince = undefined
    }
  }

  /** A document that enters the back-forward cache never answers. */
  async #whileHere<Value>(work: Promise<Value>): Promise<Value> {
    const { promise: gone, reject } = Promise.withResolvers<never>()
    const check = (): void => void (this.isGone && reject(staleFrame()))
    const stopListening = this.#tab.changed.listen(check)
    check()
    try {
      return await Promise.race([gone, work])
    } catch (error) {
      // Callers take a page that has gone for one that navigated. If it crashed, that news is just behind.
      if (this.isTop) await chrome.runtime.getPlatformInfo()
      throw error
    } finally {
      stopListening()
    }
  }

  #lost(): ToolError {
    this.isGone = true
    return staleFrame()
  }

  #explain(error: unknown): ToolError {
    const reason = messageOf(error)
    if (/error page/.test(reason)) this.error ??= 'the page did not load'
    if (/No frame|was removed|No tab|was closed/.test(reason)) return this.#lost()
    if (!this.isTop)
      return new ToolError(
        'FRAME_UNAVAILABLE',
        `Frame ${this.frameId} cannot be entered: ${quote(this.error ?? reason)}.`,
      )
    if (this.error)
      return new ToolError(
        'NAVIGATION_FAILED',
        `The tab shows the browser's error page: ${this.error}. Use reload, go or open.`,
      )
    return new ToolError(
      'URL_REFUSED',
      `Chrome lets no extension into ${quote(this.address.url)}. Open an http or https page in this tab.`,
    )
  }
}
