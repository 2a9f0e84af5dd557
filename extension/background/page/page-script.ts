import { messageOf } from '../../../protocol/errors.ts'

/** A frame that has not answered by then is slow, and still there. Chrome says at once if it has been removed. */
const PRESENCE_MS = 100

type Target = { chromeId: number; frameId: number; documentId: string }

/** Chrome would not run our script in the document. `isGone` if that is because it has been removed or replaced. */
export class InjectionError extends Error {
  readonly isGone: boolean

  constructor(reason: string, isGone: boolean = /No frame|was removed|No tab|was closed/.test(reason)) {
    super(reason)
    this.isGone = isGone
  }
}

function callInPage(trip: string): unknown {
  return (globalThis as { tabreinsPage?: { call(trip: string): unknown } }).tabreinsPage?.call(trip)
}

/** Runs code in one document through `chrome.scripting`, which works without the debugger. */
export class PageScript {
  readonly #target: chrome.scripting.InjectionTarget
  readonly #documentId: string
  /** When the page was first asked something, if it has answered nothing since. */
  #silentSince: number | undefined

  constructor({ chromeId, frameId, documentId }: Target) {
    this.#target = { tabId: chromeId, frameIds: [frameId] }
    this.#documentId = documentId
  }

  /** How long the page has left us without any answer. */
  get silentMs(): number {
    return Date.now() - (this.#silentSince ?? Date.now())
  }

  async inject(file: string): Promise<void> {
    const [injected] = await this.#execute({ target: this.#target, files: [file], injectImmediately: true })
    if (injected?.documentId !== this.#documentId) throw new InjectionError('replaced', true)
  }

  /** JSON goes in, and JSON comes back. */
  async exchange(json: string): Promise<string> {
    const [answer] = await this.#execute({
      target: this.#target,
      func: callInPage,
      args: [json],
      injectImmediately: true,
    })
    if (typeof answer?.result === 'string' && answer.documentId === this.#documentId) return answer.result
    throw new InjectionError('replaced', true)
  }

  /** Rejects if the frame has been removed. */
  async checkPresence(): Promise<void> {
    if (this.#silentSince !== undefined) return
    const asked = this.#execute({ target: this.#target, func: () => {}, injectImmediately: true })
    await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PRESENCE_MS))])
  }

  /** Applies a style sheet that the page cannot see or override. Returns the function that removes it. */
  async addStyle(css: string): Promise<() => Promise<void>> {
    const injection = { target: this.#target, css, origin: 'USER' } as const
    await chrome.scripting.insertCSS(injection)
    return () => chrome.scripting.removeCSS(injection).catch(() => {})
  }

  async #execute(
    injection: chrome.scripting.ScriptInjection<[string], unknown>,
  ): Promise<chrome.scripting.InjectionResult<unknown>[]> {
    this.#silentSince ??= Date.now()
    try {
      return await chrome.scripting.executeScript(injection)
    } catch (error) {
      throw new InjectionError(messageOf(error))
    } finally {
      this.#silentSince = undefined
    }
  }
}
