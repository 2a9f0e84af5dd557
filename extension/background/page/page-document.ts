import type { Emitter } from '../../../protocol/emitter.ts'
import { ToolError } from '../../../protocol/errors.ts'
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
import type { PdfText } from '../../../protocol/run-files.ts'
import type { SilentTimers } from '../../../protocol/silent-timers.ts'
import { siteOf } from '../../../protocol/site-list.ts'
import { isAtOrigin, isWebUrl } from '../../../protocol/urls.ts'
import { flushBrowserEvents } from '../base/environment.ts'
import type { Operation } from '../base/operation.ts'
import { blockError, type SiteBlock } from '../policy/site-access.ts'
import type { Vault } from '../policy/vault.ts'
import { CallBatcher, callOf, readAnswer } from './call-batcher.ts'
import { refusalError } from './error-pages.ts'
import { InjectionError, PageScript } from './page-script.ts'
import { type RefCounter, RefRanges } from './refs.ts'
import { REPEATABLE, takeSecretsFrom } from './reply-secrets.ts'

const GIVES_REFS = /^(view|changes|locate|markdown|findList|findNext|judgeEnd|findTarget|audit\w+)$/
/** These protect what the user typed, and find a frame's place. Nothing that they answer reaches the agent. */
const ASKED_OF_ANY_SITE: PageMethod[] = ['userEdits', 'announceToParent']

/** What a document needs of its tab. */
export type DocumentDeps = {
  chromeId: number
  channel: string
  pageScriptFile: string
  refs: RefCounter
  vault: Vault
  changed: Emitter
  silentTimers: SilentTimers
  previewOrigin?: string
  blockFor(url: string): SiteBlock | undefined
  isAgentsTurn(): boolean
  blocksWrites(urls: string[]): boolean
  isRecording(): boolean
}
export type FrameAddress = { frameId: number; documentId: string; parentDocumentId?: string; url: string }

type CallOptions = {
  /** Makes the call input: it changes the page, unless it gets there later than this. */
  notAfter?: number
  /** Run just after the call, in case they are asked for next. They must change nothing. */
  prefetch?: PageCall[]
}

export function staleFrame(): ToolError {
  return new ToolError('STALE_FRAME', 'That document has been replaced or removed. Inspect the page again.')
}

/** One document in one frame, and the calls to the script that we run in it. */
export class PageDocument {
  readonly address: FrameAddress
  readonly createdAt: number = Date.now()
  readonly script: PageScript
  readonly refs: RefRanges
  /** The key that this document has for each child's frame, by Chrome's frame ID. */
  readonly childKeys = new Map<number, number>()
  stage: 'committed' | 'parsed' | 'loaded'
  /** Chrome's reason, if this is its error page. */
  error: string | undefined
  isGone = false
  /** The address at which the agent last saw this document. Undefined if it never has. */
  shownAt: string | undefined
  /** When it was last told to mark where the agent acted. */
  markedAt = 0
  /** A tool of the page's had not answered when its call ended. */
  hasToolAtWork = false
  /** Its text, once it has been read as a PDF. */
  pdf: PdfText | undefined
  lastSaid: ({ opId: symbol } & Pick<PageReply, 'url' | 'title' | 'workerOrigin' | 'messages'>) | undefined
  readonly #deps: DocumentDeps
  readonly #parent: () => PageDocument | undefined
  readonly #batcher = new CallBatcher()
  readonly #wasUnwatched: boolean
  #token: Promise<string> | undefined

  /** A document that is `loaded` when we meet it was there before us. */
  constructor(
    deps: DocumentDeps,
    address: FrameAddress,
    stage: PageDocument['stage'],
    parent: () => PageDocument | undefined,
  ) {
    this.#deps = deps
    this.#parent = parent
    this.address = address
    this.script = new PageScript({ chromeId: deps.chromeId, ...address })
    this.refs = new RefRanges(deps.refs, !this.isTop)
    this.stage = stage
    this.#wasUnwatched = stage === 'loaded'
  }

  get isTop(): boolean {
    return this.address.frameId === 0
  }

  get frameId(): string {
    return this.isTop ? 'main' : `f${this.address.documentId.slice(0, 6).toLowerCase()}`
  }

  get parent(): PageDocument | undefined {
    return this.isTop ? undefined : this.#parent()
  }

  /** The addresses from the top document's down to this one's. */
  get addresses(): string[] {
    return [...(this.parent?.addresses ?? []), this.address.url]
  }

  /** A frame without a web address, such as about:blank, belongs to the site around it. Empty if there is none. */
  get site(): string {
    const url = this.addresses.findLast(isWebUrl)
    return url ? siteOf(url) : ''
  }

  /** What keeps the agent out of this document, or out of one around it. */
  get block(): SiteBlock | undefined {
    return this.parent?.block ?? this.#deps.blockFor(this.address.url)
  }

  async call<Name extends PageMethod>(
    op: Operation,
    method: Name,
    params: PageParams<Name>,
    { notAfter, prefetch = [] }: CallOptions = {},
  ): Promise<PageAnswer<Name>> {
    const call = callOf(method, params)
    const prefetched = this.#batcher.prefetched(op, call)
    if (prefetched) return readAnswer(method, this.#valueOf(prefetched))
    const { outcomes, showsSecret } = await this.#send(op, [call, ...prefetch], notAfter)
    // The page script has that secret from now on, and can mask it before it cuts or searches.
    if (showsSecret && REPEATABLE.includes(method)) return this.call(op, method, params)
    if (!showsSecret) this.#batcher.keepPrefetched(op, prefetch, outcomes.slice(1))
    return readAnswer(method, this.#valueOf(outcomes[0]))
  }

  /** Goes with the operation's next call to this document, just before it. If this fails, that call throws instead. */
  callAhead<Name extends PageMethod>(
    op: Operation,
    method: Name,
    params: PageParams<Name>,
    onAnswer: (answer: PageAnswer<Name>) => void = () => {},
  ): void {
    this.#batcher.enqueue(op, {
      call: callOf(method, params),
      onAnswer: (value) => onAnswer(readAnswer(method, value)),
    })
  }

  /** Sends what `callAhead` has left waiting. */
  async flush(op: Operation): Promise<void> {
    await this.#send(op, [])
  }

  /** For what belongs to no operation. Undefined if the document has gone. */
  async ask<Name extends PageMethod>(method: Name, params: PageParams<Name>): Promise<PageAnswer<Name> | undefined> {
    const sent = this.isGone ? undefined : this.#token?.then((token) => this.#sendAlone(callOf(method, params), token))
    return sent?.then(({ outcomes }) => readAnswer(method, this.#valueOf(outcomes[0]))).catch(() => undefined)
  }

  /** Like `ask`, for clean-up and whatever else needs no answer. */
  async tell<Name extends PageMethod>(method: Name, params: PageParams<Name>): Promise<void> {
    await this.ask(method, params)
  }

  /** A preview can get away while the debugger is lost, or to an address that needs no request. */
  requirePinnedOrigin(): void {
    const { previewOrigin: origin, vault } = this.#deps
    if (!this.isTop || origin === undefined || isAtOrigin(this.address.url, origin)) return
    throw new ToolError(
      'URL_REFUSED',
      `This preview has left ${origin} for ${vault.redactor.quote(this.address.url, 200)}. Open the preview in it again, or use open for flows that leave the origin.`,
    )
  }

  withFrameId<Control extends { frameId?: string }>(control: Control): Control {
    return this.isTop ? control : { ...control, frameId: this.frameId }
  }

  /** Puts our script in the document, once. Gives the token that tells it from the document's successors. */
  greet(): Promise<string> {
    this.#token ??= this.#inject().catch((error: unknown) => {
      this.#token = undefined
      throw error
    })
    return this.#token
  }

  /** Sets `isGone` if the frame has been removed. */
  async checkPresence(): Promise<void> {
    await this.script.checkPresence().catch((error: unknown) => this.#explain(error))
  }

  async #inject(): Promise<string> {
    await this.script.inject(this.#deps.pageScriptFile).catch((error: unknown) => Promise.reject(this.#explain(error)))
    const { channel, isAgentsTurn, silentTimers } = this.#deps
    const params = {
      channel,
      isAgentsTurn: isAgentsTurn(),
      loadedUnwatched: this.#wasUnwatched,
      silentTimers: silentTimers.sites,
    }
    const { outcomes } = await this.#sendAlone({ method: 'hello', params })
    return readAnswer('hello', this.#valueOf(outcomes[0])).token
  }

  /** Gives the outcomes of `own`, after seeing to the calls that went ahead of them. */
  async #send(
    op: Operation,
    own: PageCall[],
    notAfter?: number,
  ): Promise<{ outcomes: PageOutcome[]; showsSecret?: boolean }> {
    const ahead = this.#batcher.takeQueued(op)
    const requests: PageRequest[] = [
      ...ahead.map(({ call }) => ({ ...call, notAfter: op.endsAt })),
      ...own.map((call, index) => ({ ...call, notAfter: notAfter ?? op.endsAt, isPrefetched: index > 0 })),
    ]
    const methods = requests.map(({ method }) => method)
    if (methods.length === 0) return { outcomes: [] }
    // What the user typed is protected wherever the tab is.
    if (methods.some((method) => method !== 'userEdits')) this.requirePinnedOrigin()
    const block = methods.every((method) => ASKED_OF_ANY_SITE.includes(method)) ? undefined : this.block
    if (block) throw blockError(block)
    const token = await op.do(() => this.#whileHere(this.greet()))
    const { nextRef, settle } = this.refs.reserve(methods.some((method) => GIVES_REFS.test(method)))
    const [{ vault }, { site }] = [this.#deps, this]
    const trip: PageTrip = { requests, token, nextRef, ...this.#briefing() }
    const send = (): Promise<PageReply> => this.#whileHere(this.#exchange(trip))
    const reply = await (notAfter === undefined ? op.do(send) : op.sendInput(send))
    settle(reply.nextRef)
    const { outcomes, showsSecret } = takeSecretsFrom(reply, trip, vault, site)
    const { url, title, workerOrigin, messages } = reply
    this.lastSaid = { opId: op.id, url, title, workerOrigin, messages }
    for (const { onAnswer } of ahead) onAnswer(this.#valueOf(outcomes.shift()))
    return { outcomes, showsSecret }
  }

  #valueOf(outcome: PageOutcome | undefined): unknown {
    if (!outcome?.error) return outcome?.value
    const { code, message, candidates, options } = outcome.error
    throw new ToolError(code, message, { options, candidates: candidates?.map((control) => this.withFrameId(control)) })
  }

  #sendAlone(call: PageCall, token?: string): Promise<PageReply> {
    const requests = [{ ...call, notAfter: Number.MAX_SAFE_INTEGER }]
    return this.#exchange({ requests, token, nextRef: 0, ...this.#briefing() })
  }

  #briefing(): Partial<PageTrip> {
    const { vault, blocksWrites, isRecording } = this.#deps
    return {
      ...vault.briefingFor(this.site),
      blocksWrites: blocksWrites(this.addresses),
      isRecording: isRecording() && !this.block,
    }
  }

  async #exchange(trip: PageTrip): Promise<PageReply> {
    try {
      return pageReplySchema.parse(JSON.parse(await this.script.exchange(JSON.stringify(trip))))
    } catch (error) {
      throw this.#explain(error)
    }
  }

  /** Stops waiting when the document goes. One that enters the back-forward cache never answers. */
  async #whileHere<Value>(work: Promise<Value>): Promise<Value> {
    const { promise: gone, reject } = Promise.withResolvers<never>()
    const check = (): void => void (this.isGone && reject(staleFrame()))
    const stopListening = this.#deps.changed.listen(check)
    check()
    try {
      return await Promise.race([gone, work])
    } catch (error) {
      // Callers take a page that has gone for one that navigated, but it may have crashed.
      if (this.isTop) await flushBrowserEvents()
      throw error
    } finally {
      stopListening()
    }
  }

  /** Notes what Chrome's refusal says of the document, and puts it in our words. */
  #explain(error: unknown): unknown {
    if (!(error instanceof InjectionError)) return error
    if (/error page/.test(error.message)) this.error ??= 'the page did not load'
    this.isGone ||= error.isGone
    return error.isGone ? staleFrame() : refusalError(this, error.message, this.#deps.vault.redactor)
  }
}
