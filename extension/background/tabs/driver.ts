import type { Gesture } from '../../../protocol/flows/recording.ts'
import type { Operation } from '../base/operation.ts'
import type { Documents, FrameEvent } from '../page/documents.ts'

export type Arrival = FrameEvent & { transitionType: string; transitionQualifiers: string[] }

/** A navigation by the browser's own controls, as the step that would lead to the same page. */
export function navigationGesture({ url, transitionType, transitionQualifiers }: Arrival): Gesture | undefined {
  const isBrowsers =
    /^(typed|auto_bookmark|generated|keyword)$/.test(transitionType) ||
    transitionQualifiers.some((one) => /^(forward_back|from_address_bar)$/.test(one))
  return isBrowsers ? { tool: 'open', args: { url } } : undefined
}

/** A jump to a heading stays on the page. Apps that route by the fragment have a slash in it. */
function pageOf(url: string): string {
  return url.replace(/#[^/]*$/, '')
}

/** Who is driving a tab. Whoever gave it the last input is taken to have caused what the page does next. */
export class Driver {
  readonly #documents: Documents
  readonly #onTurn: () => void
  #isAgent = false
  #operation: Operation | undefined
  /** The top frame's address when the agent's last call ended. */
  #leftAt: string | undefined
  #hasUserActed = false
  #hasUserMoved = false

  /** `onTurn` hears when the user takes over, and when the agent takes over from them. */
  constructor(documents: Documents, onTurn: () => void) {
    this.#documents = documents
    this.#onTurn = onTurn
  }

  /** The user has given input since the agent last did. */
  get hasUserActed(): boolean {
    return this.#hasUserActed
  }

  get isAgent(): boolean {
    return this.#isAgent
  }

  /** The call that is working in the tab. */
  get operation(): Operation | undefined {
    return this.#operation
  }

  /** Makes this the operation's tab, so that closing it or taking it back ends the operation. */
  occupy(op: Operation): void {
    this.#operation = op
    op.onEnd(() => {
      if (this.#operation !== op) return
      this.#operation = undefined
      // The agent knows of a page that this call has shown it.
      if (op.findings.page) this.#hasUserMoved = false
      if (!this.#hasUserMoved) this.#leftAt = this.#documents.top?.address.url
    })
  }

  /** The top frame has come to another address. Back and Forward need not send a request, or the page any input. */
  onArrival(byHistory: boolean): void {
    if (this.#hasUserActed || (byHistory && !this.#operation)) this.#hasUserMoved = true
  }

  /** The page to which the user has taken the tab since the agent's last call, if they have. It says so once. */
  takeUserMove(): string | undefined {
    const url = this.#hasUserMoved ? this.#documents.top?.address.url : undefined
    this.#hasUserMoved = false
    return url && this.#leftAt && pageOf(url) !== pageOf(this.#leftAt) ? url : undefined
  }

  handToAgent(): void {
    if (this.#isAgent) return
    this.#isAgent = true
    this.#noteUserActed(false)
    for (const document of this.#documents.known) void document.tell('takeOver', null)
  }

  /** What the page does from now on is the user's doing, in every frame. */
  handToUser(): void {
    if (this.#hasUserActed) return
    this.#isAgent = false
    this.#noteUserActed(true)
    for (const document of this.#documents.known) void document.tell('handBack', null)
  }

  /** The address bar and bookmarks send the page no input. Their requests are those that no site started. */
  watchAddressBar(chromeId: number): () => void {
    let lastRequest = ''
    const onRequest = ({ requestId, initiator = '' }: { requestId: string; initiator?: string }): undefined => {
      const isRedirect = requestId === lastRequest
      lastRequest = requestId
      if (!isRedirect && !this.#operation && !/^(http|null)/.test(initiator)) this.handToUser()
    }
    const { onBeforeRequest } = chrome.webRequest
    onBeforeRequest.addListener(onRequest, { urls: ['<all_urls>'], tabId: chromeId, types: ['main_frame'] })
    return () => onBeforeRequest.removeListener(onRequest)
  }

  #noteUserActed(hasActed: boolean): void {
    if (hasActed === this.#hasUserActed) return
    this.#hasUserActed = hasActed
    this.#onTurn()
  }
}
