import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { DebuggerSession } from '../browser/debugger.ts'
import { Dialogs } from '../browser/dialogs.ts'
import { Documents, type FrameEvent } from '../browser/documents.ts'
import { watchDownloads } from '../browser/downloads.ts'
import { Input } from '../browser/input.ts'
import { LogBook } from '../browser/log-book.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { Requests } from '../browser/requests.ts'
import { watchWindows } from '../browser/windows.ts'
import type { Operation } from '../operation.ts'
import { Preview } from '../previews/preview.ts'
import { Pulse } from '../pulse.ts'
import { keepFoundSecret } from '../reading/secrets.ts'
import { type Bar, barTo, explainBar } from '../sites/access.ts'
import type { Conversation } from './conversation.ts'
import type { TabRecord } from './records.ts'

/** A viewport screenshot that `point` may still aim by. */
export type Snapshot = {
  token: string
  takenAt: number
  png: string
  width: number
  height: number
  pixelsPerCss: number
}

/** How long a hung page may delay the debugger's leaving. */
const LAST_INPUT_MS = 200

export function crashError(): ToolError {
  return new ToolError('TAB_CRASHED', 'The tab has crashed. Use reload to bring it back, or close it.')
}

/** An owned tab, with everything that we know of it. */
export class Tab {
  readonly record: TabRecord
  readonly conversation: Conversation
  /** Beats when a request, a navigation or a dialog begins or ends. */
  readonly changed = new Pulse()
  readonly logs = new LogBook((url) => !barTo(this, url))
  readonly debugger: DebuggerSession
  readonly documents: Documents
  readonly requests: Requests
  readonly dialogs: Dialogs
  readonly input: Input
  readonly preview: Preview | undefined
  /** Windows and downloads under way, which an action waits for. */
  readonly expected = new Set<'popup' | 'download'>()
  /** Who gave the last input, and so set off whatever the page does next. */
  driver: 'agent' | 'user' = 'user'
  operation: Operation | undefined
  snapshot: Snapshot | undefined
  /** The document that the running action works in. */
  actedIn: PageDocument | undefined
  /** When the agent was last given a page or its changes. */
  lookedAt = 0
  /** Opened by us, and still blank. */
  isNew = false
  isCrashed = false
  /** The operation that loaded the page again after the browser had discarded it. */
  revivedIn: Operation | undefined
  /** The user has typed somewhere in this page. Only the page knows whether the text is still there. */
  wasEdited = false
  /** When the agent last set off a download here. */
  downloadedAt = 0
  /** When the page last got a window of its own. */
  openedWindowAt = 0
  readonly #stopDownloads: () => void

  constructor(record: TabRecord, conversation: Conversation, save: () => void) {
    this.record = record
    this.conversation = conversation
    this.debugger = new DebuggerSession(record)
    this.documents = new Documents({
      ...record,
      refs: conversation.record,
      changed: this.changed,
      barTo: (document) => this.#barTo(document),
      onSecret: (secret) => keepFoundSecret(this.conversation.foundSecrets, secret),
    })
    this.requests = new Requests(record.chromeId, this.logs, this.changed, (frameId) => this.#addressesOf(frameId))
    this.dialogs = new Dialogs(
      this.debugger,
      (event) => conversation.tell(event),
      (url) =>
        !barTo(this, url) && !this.documents.known.some((document) => document.address.url === url && document.bar),
    )
    this.input = new Input(this.debugger, record.held, save)
    this.preview = record.preview && new Preview(this, record.preview, save)
    this.logs.listenTo(this.debugger)
    this.#stopDownloads = watchDownloads(this)
    this.debugger.on('Inspector.targetCrashed', () => {
      this.isCrashed = true
      this.operation?.abort(crashError())
    })
    watchWindows(this)
  }

  get id(): string {
    return this.record.id
  }

  get chromeId(): number {
    return this.record.chromeId
  }

  onCommit(frame: FrameEvent): void {
    this.documents.onCommit(frame)
    if (frame.frameId !== 0) return
    this.preview?.onDocument(frame.documentId)
    this.isCrashed = this.wasEdited = false
    this.snapshot = undefined
  }

  onError(frame: Parameters<Documents['onError']>[0]): void {
    this.documents.onError(frame)
    const bar = frame.error === 'net::ERR_BLOCKED_BY_CLIENT' ? barTo(this, frame.url) : undefined
    if (!bar || bar.why === 'unapproved') return
    const text = `A ${frame.frameId === 0 ? 'page' : 'frame'} was not loaded. ${explainBar(bar)}`
    this.conversation.tellOnce({ kind: 'blocked', text, url: clip(frame.url, LIMITS.urlChars), tabId: this.id })
  }

  /** Makes this the operation's tab, so that closing it or taking it back ends the operation. */
  occupy(op: Operation): void {
    this.operation = op
    op.onEnd(() => {
      if (this.operation === op) this.operation = undefined
    })
  }

  #barTo(document: PageDocument): Bar | undefined {
    return this.documents
      .addressesDownTo(document)
      .map((url) => barTo(this, url))
      .find(Boolean)
  }

  #addressesOf(frameId: number): string[] {
    const document = this.documents.known.find(({ address }) => address.frameId === frameId)
    return document ? this.documents.addressesDownTo(document) : []
  }

  /** What the page does from now on is the user's doing, in every frame. */
  handToUser(): void {
    if (this.driver === 'user') return
    this.driver = 'user'
    for (const document of this.documents.known) void document.tell('handBack', null)
  }

  /** Picks up a tab whose pages loaded without us: one that was handed over, or left by an earlier worker. */
  async resume(): Promise<void> {
    await this.debugger.adopt()
    await Promise.allSettled([this.input.releaseAll(), this.documents.greetAll()])
  }

  /** Stops the work on the tab, and leaves it as if we had never been there. */
  async letGo(reason: ToolError): Promise<void> {
    this.operation?.abort(reason)
    this.requests.stop()
    this.preview?.stop()
    this.#stopDownloads()
    this.documents.release()
    await Promise.race([this.input.releaseAll(), new Promise((resolve) => setTimeout(resolve, LAST_INPUT_MS))])
    await this.debugger.detach()
  }
}
