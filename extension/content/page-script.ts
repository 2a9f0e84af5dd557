import { describeError, ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type {
  PAGE_METHODS,
  PageAnswer,
  PageOutcome,
  PageParams,
  PageReply,
  PageRequest,
  PageTrip,
  SESSION_METHODS,
} from '../../protocol/page-api.ts'
import { Redactor } from '../../protocol/redact.ts'
import { CONSENT_HANDLERS } from './consent/methods.ts'
import { DATA_HANDLERS } from './data/methods.ts'
import { DEVELOPER_HANDLERS } from './developer/methods.ts'
import { forgetMemos } from './dom/memo.ts'
import { FLOW_HANDLERS } from './flows/methods.ts'
import { FORM_HANDLERS } from './forms/methods.ts'
import { GUARD_HANDLERS } from './guards/methods.ts'
import { requireInTime } from './input/late-input.ts'
import { FRAME_HANDLERS, INPUT_HANDLERS } from './input/methods.ts'
import type { Call, Handlers } from './link/handlers.ts'
import { READ_HANDLERS } from './read/methods.ts'
import { PageSession } from './session.ts'
import { SETTLE_HANDLERS } from './settle/methods.ts'

type Handler = (page: PageSession, params: unknown, call: Call) => unknown

const HANDLERS: Handlers<PageSession, Omit<typeof PAGE_METHODS, keyof typeof SESSION_METHODS>> = {
  ...SETTLE_HANDLERS,
  ...READ_HANDLERS,
  ...GUARD_HANDLERS,
  ...INPUT_HANDLERS,
  ...FRAME_HANDLERS,
  ...FORM_HANDLERS,
  ...CONSENT_HANDLERS,
  ...DATA_HANDLERS,
  ...DEVELOPER_HANDLERS,
  ...FLOW_HANDLERS,
}

/** What the worker calls in a document. It has a session only while the tab is handed over. */
export class PageScript {
  #session: PageSession | undefined
  #trips = 0

  /** Both ways it is JSON: Chrome's own copying is several times slower, drops nulls and mangles lone surrogates. */
  async call(json: string): Promise<string> {
    const trip: PageTrip = JSON.parse(json)
    const excerpts = trip.wantsExcerpts ? [] : undefined
    const outcomes: PageOutcome[] = []
    const number = ++this.#trips
    for (const request of trip.requests) {
      if (outcomes.at(-1)?.error || (request.isPrefetched && number < this.#trips)) break
      outcomes.push(await this.#answer(request, trip, excerpts))
    }
    const session = this.#session
    session?.announcements.noteAnswers(outcomes)
    const redactor = session?.redactor ?? new Redactor(trip.secrets)
    const reply: PageReply = {
      outcomes,
      // Reading this throws in a sandboxed frame.
      workerOrigin: origin !== 'null' && navigator.serviceWorker?.controller ? origin : undefined,
      url: redactor.clip(location.href, LIMITS.urlChars),
      title: redactor.clip(document.title, LIMITS.titleChars),
      nextRef: Math.max(trip.nextRef, session?.refs.next ?? 0),
      secrets: session?.secrets.found ?? [],
      excerpts,
      messages: session?.announcements.messages,
    }
    forgetMemos()
    return JSON.stringify(reply)
  }

  /** Called through the debugger with the input for which the page has just opened a chooser. */
  holdChooser(input: Element): void {
    if (this.#session) this.#session.upload.chooser = input
  }

  /** Called through the debugger, which looks up the element's style rules. */
  styledElement(key: string, index: number): Element | undefined {
    const { styled } = this.#session ?? {}
    return styled?.key === key ? styled.elements[index] : undefined
  }

  async #answer(request: PageRequest, trip: PageTrip, excerpts: string[] | undefined): Promise<PageOutcome> {
    try {
      forgetMemos()
      return { value: (await this.#run(request, trip, excerpts)) ?? null }
    } catch (error) {
      return { error: describeError(error) }
    } finally {
      forgetMemos()
    }
  }

  #run(request: PageRequest, trip: PageTrip, excerpts: string[] | undefined): unknown {
    if (request.method === 'hello') return this.#hello(request.params, trip)
    const session = this.#session
    if (!session || trip.token !== session.token) throw new ToolError('STALE_FRAME', 'The document was replaced.')
    session.brief(trip)
    const call = { notAfter: request.notAfter, excerpts }
    requireInTime(call)
    if (request.method === 'release') return this.#release()
    session.refs.next = Math.max(session.refs.next, trip.nextRef)
    session.keepListening()
    session.activity.startObserving()
    return (HANDLERS[request.method] as Handler)(session, request.params, call)
  }

  /** The channel is new at each hand-over, and stays the same when only the worker has restarted. */
  #hello(params: PageParams<'hello'>, trip: PageTrip): PageAnswer<'hello'> {
    if (this.#session?.channel !== params.channel) this.#release()
    this.#session ??= this.#begin(params)
    this.#session.brief(trip)
    this.#session.greet(params.isAgentsTurn)
    return { token: this.#session.token }
  }

  #begin(params: PageParams<'hello'>): PageSession {
    const session = new PageSession(params)
    session.scope.onEnd(() => {
      this.#session = undefined
    })
    return session
  }

  #release(): void {
    this.#session?.scope.end()
  }
}
