import { Emitter } from '../../../protocol/emitter.ts'
import type { ToolError } from '../../../protocol/errors.ts'
import type { Gesture, Moment } from '../../../protocol/flows/recording.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { Operation } from '../base/operation.ts'
import { Dialogs } from '../cdp/dialogs.ts'
import { EmulationManager } from '../cdp/emulation.ts'
import { IdleTimers } from '../cdp/idle-timers.ts'
import { Input } from '../cdp/input.ts'
import { NetworkManager } from '../cdp/network.ts'
import { DebuggerSession } from '../cdp/session.ts'
import type { LogBook } from '../logs/log-book.ts'
import type { SourceMaps } from '../logs/source-maps.ts'
import { Documents } from '../page/documents.ts'
import { crashError } from '../page/error-pages.ts'
import type { PageDocument } from '../page/page-document.ts'
import { Receipts } from '../page/receipts.ts'
import { Requests } from '../page/requests.ts'
import { explainBlock, type SiteBlock } from '../policy/site-access.ts'
import type { TabRecord } from '../storage/records.ts'
import { Attachment } from './attachment.ts'
import type { Collection } from './collection.ts'
import type { Conversation } from './conversation.ts'
import { diagnosisOf } from './diagnosis.ts'
import { type Arrival, Driver, navigationGesture } from './driver.ts'
import { answerSignIns } from './http-sign-in.ts'
import { Openings } from './openings.ts'
import type { Overrides } from './overrides.ts'
import { Preview } from './preview.ts'
import { promptEvent } from './prompts.ts'
import { ScreenshotToken } from './screenshot-token.ts'
import type { TabDeps } from './tab-deps.ts'
import { WriteGuard } from './write-guard.ts'

/** How long a hung page may delay the debugger's leaving. */
const LAST_INPUT_MS = 200

/** `commit` stores the record and tells whoever shows it. */
type FromRegistry = { commit(): void; areOthersAtWork(): boolean; isNew: boolean }

/** An owned tab, with everything that we know of it. */
export class Tab {
  readonly conversation: Conversation
  /** Emits when a request, a navigation or a dialog begins or ends. */
  readonly changed = new Emitter()
  /** Emits an alert or status text that no result may get to see. */
  readonly announced = new Emitter<string>()
  /** Emits what the user does by hand. Pages tell of that only while it is recorded. */
  readonly gestures = new Emitter<{ gesture?: Gesture; moment?: Moment; document?: PageDocument }>()
  readonly receipts = new Receipts()
  readonly screenshotToken = new ScreenshotToken()
  readonly debugger: DebuggerSession
  readonly emulation: EmulationManager
  readonly network: NetworkManager
  readonly idleTimers: IdleTimers
  readonly attachment: Attachment
  readonly input: Input
  readonly dialogs: Dialogs
  readonly documents: Documents
  readonly requests: Requests
  readonly logs: LogBook
  readonly sourceMaps: SourceMaps
  readonly overrides: Overrides
  /** A preview, or any tab of an isolated conversation. */
  readonly isDeveloperTab: boolean
  readonly driver: Driver
  readonly writeGuard: WriteGuard
  readonly openings: Openings
  readonly preview: Preview | undefined
  collection: Collection | undefined
  /** The cookies that the agent has just been told a clearing would take from other apps too. */
  warnedCookies: string[] = []
  readonly #record: TabRecord
  readonly #commit: () => void
  readonly #stops: (() => void)[]
  readonly #isHeadless: boolean
  #isNew: boolean
  #isCrashed = false
  #wasEdited = false

  constructor(record: TabRecord, conversation: Conversation, deps: TabDeps & FromRegistry) {
    const { chromeId, channel, held } = record
    const { commit, areOthersAtWork } = deps
    const { changed } = this
    const { redactor, vault, refs } = conversation
    this.#record = record
    this.#commit = commit
    this.#isNew = deps.isNew
    this.conversation = conversation
    this.#isHeadless = deps.environment.isHeadless

    const session = new DebuggerSession({ chromeId, channel, probeSource: deps.probeSource })
    const emulation = new EmulationManager(session, record.emulation)
    const network = new NetworkManager(session)
    const { isMac, isIsolated } = deps.environment
    const regain = (op: Operation): Promise<void> => this.attachment.require(op)
    const input = new Input({
      session,
      isMac,
      held,
      save: commit,
      regain,
      hasTouchScreen: () => emulation.hasTouchScreen,
    })
    const documents = new Documents({
      chromeId,
      channel,
      refs,
      vault,
      changed,
      silentTimers: conversation.silentTimers,
      pageScriptFile: deps.pageScriptFile,
      previewOrigin: record.preview?.origin,
      blockFor: (url) => this.blockFor(url),
      isAgentsTurn: () => this.driver.isAgent,
      isRecording: () => conversation.record.isRecording === true,
      blocksWrites: (urls) => this.writeGuard.covers(urls),
    })
    const driver = new Driver(documents, () => {
      commit()
      writeGuard.refresh()
    })
    const writeGuard: WriteGuard = new WriteGuard({ tabId: record.id, conversation, documents, driver, network })
    this.writeGuard = writeGuard
    this.debugger = session
    this.emulation = emulation
    this.network = network
    this.input = input
    this.documents = documents
    this.driver = driver
    this.idleTimers = new IdleTimers(session, emulation)
    this.attachment = new Attachment({ session, emulation, input, documents, conversation })
    this.dialogs = new Dialogs(
      session,
      (event) => conversation.tell(event),
      (url) => !this.blockFor(url) && !documents.known.some(({ address, block }) => address.url === url && block),
    )
    this.requests = new Requests({
      chromeId,
      log: network.requests,
      isLoggedElsewhere: () => network.keepsBodies,
      documents,
      redactor,
      changed,
      onBlockedWrite: (method, url, sources) => writeGuard.onBlocked(method, url, sources),
    })
    this.openings = new Openings({ session, driver, conversation, changed })
    this.preview =
      record.preview &&
      new Preview(record.preview, { tab: record, conversation, session, network, documents, driver, commit })
    // After the preview, whose route must come first.
    const isReadable = (url: string): boolean => !this.blockFor(url)
    const parts = { record, session, network, emulation, redactor }
    const diagnosis = diagnosisOf({ ...parts, isIsolated, isReadable, areOthersAtWork, commit })
    this.isDeveloperTab = diagnosis.isDeveloperTab
    this.sourceMaps = diagnosis.sourceMaps
    this.logs = diagnosis.logs
    this.overrides = diagnosis.overrides
    this.#stops = [
      this.requests.stop,
      changed.listen(() => writeGuard.refresh()),
      driver.watchAddressBar(chromeId),
      deps.downloads.watch(this.openings),
      answerSignIns({
        chromeId,
        conversation,
        driver,
        environment: deps.environment,
        onPrompt: () => this.tellOfPrompt('signIn'),
      }),
    ]
    session.on('Inspector.targetCrashed', () => {
      this.#isCrashed = true
      driver.operation?.abort(crashError())
    })
  }

  get record(): Readonly<TabRecord> {
    return this.#record
  }

  get id(): string {
    return this.#record.id
  }

  get chromeId(): number {
    return this.#record.chromeId
  }

  /** Opened by us, and still blank. */
  get isNew(): boolean {
    return this.#isNew
  }

  get isCrashed(): boolean {
    return this.#isCrashed
  }

  /** The user has typed somewhere in this page. Only the page knows whether the text is still there. */
  get wasEdited(): boolean {
    return this.#wasEdited
  }

  blockFor(url: string): SiteBlock | undefined {
    return this.conversation.access.blockFor(url, this.#record.preview?.origin)
  }

  /** From now on the tab stays open when its conversation ends. */
  keep(): void {
    if (!this.#record.stays) this.#update({ stays: true })
  }

  setGrouped(grouped: boolean): void {
    this.#update({ grouped })
  }

  setSplit(splitId: number | undefined): void {
    this.#update({ splitId })
  }

  /** The user has handed it over at this address, which approves that site for as long as the tab stays. */
  approveShared(url: string = ''): void {
    if (!isWebUrl(url)) return
    this.#update({ sharedAt: [...new Set([...(this.#record.sharedAt ?? []), new URL(url).origin])] })
    this.conversation.access.grantShared(url)
  }

  markUsed(): void {
    this.#isNew = false
  }

  markEdited(): void {
    this.#wasEdited = true
  }

  tellOfPrompt(what: string): void {
    const event = promptEvent(what, this.id, this.#isHeadless)
    if (event) this.conversation.tellOnce(event)
  }

  onSameDocument(frame: Arrival): void {
    this.documents.onSameDocument(frame)
    if (frame.frameId === 0) this.driver.onArrival(frame.transitionQualifiers.includes('forward_back'))
  }

  onCommit(frame: Arrival): void {
    const gesture = frame.frameId === 0 && navigationGesture(frame)
    if (gesture) this.gestures.emit({ gesture })
    this.documents.onCommit(frame)
    if (frame.frameId !== 0) return
    this.driver.onArrival(frame.transitionQualifiers.includes('forward_back'))
    this.openings.conclude('notice')
    this.requests.onCommit(frame.url)
    this.preview?.onDocument(frame.documentId)
    this.#isCrashed = this.#wasEdited = false
    this.screenshotToken.revoke()
  }

  onError(frame: Parameters<Documents['onError']>[0]): void {
    this.documents.onError(frame)
    const block = frame.error === 'net::ERR_BLOCKED_BY_CLIENT' ? this.blockFor(frame.url) : undefined
    if (!block || block.why === 'unapproved') return
    const text = `A ${frame.frameId === 0 ? 'page' : 'frame'} was not loaded. ${explainBlock(block)}`
    this.conversation.tellOnce({ kind: 'blocked', text, url: frame.url, tabId: this.id })
  }

  /** Picks up a tab whose pages loaded without us: one that was handed over, or left by an earlier worker. */
  async resume(): Promise<void> {
    if (await this.debugger.adopt()) this.idleTimers.start()
    await Promise.allSettled([this.input.releaseAll(), this.documents.greetAll()])
  }

  /** Stops the work on the tab, and takes all that we put there out of it. */
  async letGo(reason: ToolError): Promise<void> {
    this.driver.operation?.abort(reason)
    for (const stop of this.#stops.splice(0)) stop()
    this.preview?.stop()
    this.screenshotToken.revoke()
    this.documents.release()
    await Promise.race([
      Promise.all([this.input.releaseAll(), this.overrides.stop()]),
      new Promise((resolve) => setTimeout(resolve, LAST_INPUT_MS)),
    ])
    this.idleTimers.cancel()
    await this.debugger.detach()
  }

  #update(changes: Partial<TabRecord>): void {
    Object.assign(this.#record, changes)
    this.#commit()
  }
}
