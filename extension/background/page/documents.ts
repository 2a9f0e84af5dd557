import { ToolError } from '../../../protocol/errors.ts'
import type { Operation } from '../base/operation.ts'
import { type DocumentDeps, type FrameAddress, PageDocument } from './page-document.ts'

export type FrameEvent = { frameId: number; url: string; documentId?: string; parentDocumentId?: string }
type PendingLoad = { url: string; since: number; parentDocumentId?: string }

/** More than Chrome keeps in its back-forward cache. */
const CACHED_PAGES = 10

/** The documents of one tab, and their coming and going. */
export class Documents {
  /** Navigations that have begun and not yet committed, by Chrome's frame ID. */
  readonly pending = new Map<number, PendingLoad>()
  /** Grows each time a navigation of the top frame ends: in a document, in the same document, or in nothing. */
  arrivals = 0
  /** The last navigation of the top frame ended in nothing, as a download or a 204 does. */
  wasAborted = false
  /** When the agent was last given the page or its changes. */
  lookedAt = 0
  readonly #deps: DocumentDeps
  readonly #byFrame = new Map<number, PageDocument>()
  // When a page comes back from the back-forward cache, Chrome no longer lists its frames, although they work.
  /** The frames that earlier top documents had, by the ID of that document. */
  readonly #framesLeft = new Map<string, PageDocument[]>()
  readonly #restored = new WeakSet<PageDocument>()

  constructor(deps: DocumentDeps) {
    this.#deps = deps
  }

  get top(): PageDocument | undefined {
    return this.#byFrame.get(0)
  }

  get isNavigating(): boolean {
    return this.pending.has(0)
  }

  /** As far as events have told. Chrome sends none when a frame is removed. */
  get known(): PageDocument[] {
    return [...this.#byFrame.values()].filter((document) => !document.isGone)
  }

  childrenOf(parent: PageDocument): PageDocument[] {
    return this.known.filter(({ address }) => address.parentDocumentId === parent.address.documentId)
  }

  async main(op: Operation): Promise<PageDocument> {
    if (!this.top || this.top.isGone) await this.all(op)
    if (this.top) return this.top
    throw new ToolError('FRAME_UNAVAILABLE', 'The tab has no page yet. Use wait_for, or open one in it.')
  }

  /** Every document that the tab has now, the top one first. */
  async all(op: Operation): Promise<PageDocument[]> {
    await op.do(() => this.#refresh())
    return this.known.sort((one, other) => one.address.frameId - other.address.frameId)
  }

  async greetAll(): Promise<void> {
    await this.#refresh()
    for (const document of this.known) document.greet().catch(() => {})
  }

  release(): void {
    for (const document of this.known) void document.tell('release', null)
  }

  onStart({ frameId, url, parentDocumentId }: FrameEvent): void {
    this.pending.set(frameId, { url, since: Date.now(), parentDocumentId })
    this.#deps.changed.emit()
  }

  onCommit({ frameId, url, documentId = '', parentDocumentId }: FrameEvent): void {
    const known = this.#byFrame.get(frameId)
    const isMet = known?.address.documentId === documentId && !known.isGone
    const document = isMet ? known : this.#add({ frameId, url, documentId, parentDocumentId }, 'committed')
    document.stage = 'committed'
    // Early, so that our listeners come before the page's, and see what the user types from the start.
    document.greet().catch(() => {})
    this.#arrive(frameId, false)
  }

  onSameDocument({ frameId, url }: FrameEvent): void {
    const document = this.#byFrame.get(frameId)
    if (document) document.address.url = url
    if (this.pending.get(frameId)?.url === url || !this.pending.has(frameId)) this.#arrive(frameId, false)
  }

  onStage({ frameId, documentId }: FrameEvent, stage: 'parsed' | 'loaded'): void {
    const document = this.#byFrame.get(frameId)
    if (document && document.address.documentId === documentId && document.stage !== 'loaded') document.stage = stage
    this.#deps.changed.emit()
  }

  /** A page stops loading when it starts a navigation. If that is aborted, Chrome never reports the page as loaded. */
  onIdle(): void {
    if (this.wasAborted && !this.isNavigating && this.top) this.onStage(this.top.address, 'loaded')
  }

  onError(event: FrameEvent & { error: string; processId?: number }): void {
    const { frameId, url, documentId = '', parentDocumentId, error } = event
    // With a process, this is a committed document whose loading stopped, and not a navigation that failed.
    if (event.processId !== -1) {
      this.onStage(event, 'loaded')
      return
    }
    const isAborted = error === 'net::ERR_ABORTED'
    if (!isAborted) this.#add({ frameId, url, documentId, parentDocumentId }, 'loaded').error = error
    this.#arrive(frameId, isAborted)
  }

  #withId(documentId: string | undefined): PageDocument | undefined {
    for (const document of this.#byFrame.values()) {
      if (!document.isGone && document.address.documentId === documentId) return document
    }
    return undefined
  }

  #arrive(frameId: number, wasAborted: boolean): void {
    this.pending.delete(frameId)
    if (frameId === 0) {
      this.arrivals++
      this.wasAborted = wasAborted
    }
    this.#deps.changed.emit()
  }

  #add(address: FrameAddress, stage: PageDocument['stage']): PageDocument {
    if (address.frameId === 0) this.#rememberFrames()
    this.#remove(address.frameId)
    const document = new PageDocument(this.#deps, address, stage, () => this.#withId(address.parentDocumentId))
    this.#byFrame.set(address.frameId, document)
    if (address.frameId === 0) this.#restoreFrames(address.documentId)
    return document
  }

  #rememberFrames(): void {
    const frames = [...this.#byFrame.values()].filter((document) => !document.isTop)
    if (!this.top || frames.length === 0) return
    this.#framesLeft.set(this.top.address.documentId, frames)
    for (const oldest of [...this.#framesLeft.keys()].slice(0, -CACHED_PAGES)) this.#framesLeft.delete(oldest)
  }

  #restoreFrames(topId: string): void {
    for (const document of this.#framesLeft.get(topId) ?? []) {
      document.isGone = false
      document.shownAt = undefined
      this.#byFrame.set(document.address.frameId, document)
      this.#restored.add(document)
    }
    this.#framesLeft.delete(topId)
  }

  #remove(frameId: number): void {
    const document = this.#byFrame.get(frameId)
    if (!document) return
    document.isGone = true
    this.#byFrame.delete(frameId)
    const isChild = (other: { parentDocumentId?: string }): boolean =>
      other.parentDocumentId === document.address.documentId
    for (const [id, load] of this.pending) if (isChild(load)) this.pending.delete(id)
    for (const { address } of [...this.#byFrame.values()]) if (isChild(address)) this.#remove(address.frameId)
  }

  async #refresh(): Promise<void> {
    await Promise.all(
      this.known.filter((document) => this.#restored.has(document)).map((document) => document.checkPresence()),
    )
    const listed = (await chrome.webNavigation.getAllFrames({ tabId: this.#deps.chromeId })) ?? []
    const frames = listed
      .filter((frame) => frame.documentLifecycle === 'active')
      .sort((one, other) => one.frameId - other.frameId)
    const isSamePage = frames[0]?.documentId === this.top?.address.documentId
    if (!isSamePage) this.#rememberFrames()
    for (const [frameId, document] of [...this.#byFrame]) {
      const isUnlisted = isSamePage && this.#restored.has(document) && !document.isGone
      if (isUnlisted || frames.some((frame) => frame.frameId === frameId)) continue
      this.#remove(frameId)
      if (frameId !== 0) this.pending.delete(frameId)
    }
    for (const { frameId, documentId, parentDocumentId, url, errorOccurred } of frames) {
      const known = this.#byFrame.get(frameId)
      if (known?.address.documentId === documentId && !known.isGone) continue
      const document = this.#add({ frameId, documentId, parentDocumentId, url }, 'loaded')
      if (errorOccurred && frameId !== 0) document.error = known?.error ?? 'it did not load'
    }
    this.#deps.changed.emit()
  }
}
