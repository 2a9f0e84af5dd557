import type { Run } from '../../../protocol/browser-link.ts'
import { describeError, ToolError } from '../../../protocol/errors.ts'
import type { Reply, Result, ResultEvent } from '../../../protocol/result.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import { isLoopbackUrl } from '../../../protocol/urls.ts'
import type { Log } from '../../shared/log.ts'
import type { HostConversation } from '../conversations/conversation.ts'
import type { RunLink, RunListener, Services } from '../conversations/extension-link.ts'
import type { SecretsCopy } from '../conversations/secrets.ts'
import { type BrowserContext, createContext } from './context.ts'
import { explainLockdown } from './lockdown.ts'
import { Refusals } from './refusals.ts'
import type { SharedBrowser } from './shared-browser.ts'

/** More refs than a call that never answered can have given out. */
const SPARE_REFS = 2_000
const ANSWER_MS = 400

type Deps = {
  browser: SharedBrowser
  services: Omit<Services, 'hello'>
  log: Log
  secrets: SecretsCopy
  settings(): Settings
  conversation(): HostConversation | undefined
  /** Called as each call begins. */
  onActivity(): void
  onEnd(): void
}

function explainCertificate(result: Result, failedUrl: string = ''): Result {
  const { error } = result
  if (!error?.message.includes('net::ERR_CERT') || !isLoopbackUrl(failedUrl)) return result
  const advice =
    'For a server on this machine, the user can run: tabreins config set isolated.trustLocalCertificates true'
  return { ...result, error: { ...error, message: `${error.message} ${advice}` } }
}

/** One isolated conversation's way to the browser: a context that is made when needed, and replaced once retired. */
export class IsolatedLink implements RunLink {
  /** Never closed: if a context is lost, the next call makes a new one. */
  readonly isOpen = true
  readonly #deps: Deps
  #context: Promise<BrowserContext> | undefined
  #refusals = new Refusals()
  #retired: ResultEvent | undefined
  #firstRef = 1

  constructor(deps: Deps) {
    this.#deps = deps
  }

  async run(run: Omit<Run, 'runId'>, listener: RunListener, signal: AbortSignal): Promise<Reply> {
    const retired = this.#retired
    this.#retired = undefined
    this.#deps.onActivity()
    try {
      const reply = await this.#runInContext(run, listener, signal)
      this.#firstRef = Math.max(this.#firstRef, reply.nextRef ?? 1)
      const result = explainCertificate(
        explainLockdown(this.#refusals.explain(reply.result, reply.failedUrl)),
        reply.failedUrl,
      )
      return { ...reply, result: retired ? { ...result, events: [retired, ...(result.events ?? [])] } : result }
    } catch (error) {
      this.#retired ??= retired
      throw error
    }
  }

  /** There is no panel to list it. */
  introduce(): void {}

  async end(): Promise<void> {
    this.#deps.onEnd()
    await this.retire('The conversation has ended.')
  }

  /** Throws the context away with all its tabs, storage and sockets. A call that runs in it fails with `code`. */
  async retire(why: string, code: 'CANCELLED' | 'CONNECTION_LOST' = 'CANCELLED'): Promise<void> {
    const context = this.#context
    if (!context) return
    this.#context = undefined
    this.#refusals = new Refusals()
    this.#firstRef += SPARE_REFS
    this.#retired = {
      kind: 'retired',
      text: `${why} This is a fresh context: earlier tabs, cookies and storage are gone.`,
    }
    const reason = new ToolError(code, `${why} The isolated context was thrown away; open the page again.`)
    await context.then(
      ({ dispose }) => dispose(reason),
      () => {},
    )
  }

  sendPolicy(settings: Settings): void {
    this.#context?.then(({ applySettings }) => applySettings(settings)).catch(() => {})
  }

  async #runInContext(run: Omit<Run, 'runId'>, listener: RunListener, signal: AbortSignal): Promise<Reply> {
    const known = !this.#context && isToolName(run.tool) && declarationOf(run.tool).withoutBrowser
    if (known) return { result: { ok: true, ...known } }
    const context = this.#ensureContext()
    const { link } = await context
    signal.throwIfAborted()
    let grace: NodeJS.Timeout | undefined
    const retire = (): void => void (this.#context === context && this.retire('A call was cancelled.'))
    // The worker first gets a moment to say how far it got. A timeout retires nothing.
    const onAbort = (): void => {
      if (describeError(signal.reason).code === 'CANCELLED') grace = setTimeout(retire, ANSWER_MS)
    }
    signal.addEventListener('abort', onAbort)
    try {
      return await link.run(run, listener, signal)
    } finally {
      signal.removeEventListener('abort', onAbort)
      clearTimeout(grace)
      if (grace) retire()
    }
  }

  #ensureContext(): Promise<BrowserContext> {
    if (this.#context) return this.#context
    const { browser, conversation } = this.#deps
    const [settings, refusals] = [this.#deps.settings(), this.#refusals]
    const onLost = (): void =>
      void (this.#context === context && this.retire('The isolated browser stopped.', 'CONNECTION_LOST'))
    const context: Promise<BrowserContext> = browser.get(settings.isolated).then((running) =>
      createContext(running, {
        settings,
        services: this.#deps.services,
        log: this.#deps.log,
        secrets: this.#deps.secrets.all,
        firstRef: this.#firstRef,
        downloads: browser.downloads,
        grantedOrigins: () => conversation()?.previewOrigins() ?? [],
        allowedSites: () => conversation()?.allowedSites ?? [],
        onRefusal: (refusal) => refusals.add(refusal),
        onRequested: (origin) => refusals.noteRequested(origin),
        onLost,
      }),
    )
    this.#context = context
    context.catch(() => {
      if (this.#context === context) this.#context = undefined
    })
    return context
  }
}
