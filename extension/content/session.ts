import type { PageParams, PageTrip } from '../../protocol/page-api.ts'
import type { Redactor } from '../../protocol/redact.ts'
import type { HeldList } from './data/list.ts'
import type { DeveloperContext } from './developer/context.ts'
import { Scope } from './dom/scope.ts'
import { Recorder } from './flows/recorder.ts'
import type { Choosing, FormsContext, Upload } from './forms/context.ts'
import { PageClipboard } from './guards/clipboard.ts'
import { Driver } from './guards/driver.ts'
import { HeldFile } from './guards/held-file.ts'
import { installInterception } from './guards/intercept.ts'
import { watchPrompts } from './guards/prompts.ts'
import { checkOwnerOnReturn } from './guards/returning.ts'
import { handBack, watchInput } from './guards/user-input.ts'
import { Action } from './input/action.ts'
import { endInput, installClickGuard } from './input/click-guard.ts'
import { listenForChildren } from './input/frames.ts'
import { Lateness } from './input/late-input.ts'
import { Marker } from './input/marker.ts'
import { PaintHold } from './input/paint-hold.ts'
import { installTypingGuard } from './input/typing.ts'
import { Lifeline } from './link/lifeline.ts'
import { notify } from './link/notify.ts'
import { ProbeLink } from './link/probe-link.ts'
import { FrameKeys } from './locate/frame-keys.ts'
import { Refs } from './locate/refs.ts'
import { Baseline } from './read/baseline.ts'
import { SecretCover } from './secrets/cover.ts'
import { Secrets } from './secrets/secrets.ts'
import { mention } from './semantics/controls.ts'
import { Activity } from './settle/activity.ts'
import { Announcements } from './settle/announcements.ts'
import { Outlook } from './settle/outlook.ts'
import { Refusals } from './settle/refusals.ts'
import { Responses } from './settle/responses.ts'
import { RestingPointer } from './settle/resting-pointer.ts'

/**
 * All that we know of a document, and all that we have put in it, from one hand-over of its tab until the release.
 * Each folder sees it through a context type that names only the parts which that folder may use.
 */
export class PageSession implements FormsContext, DeveloperContext {
  /** Chrome may run a call in the document that replaced the one it was meant for. This tells them apart. */
  readonly token: string = crypto.getRandomValues(new Uint32Array(2)).join('-')
  readonly channel: string
  readonly scope: Scope = new Scope()
  readonly secrets: Secrets = new Secrets()
  readonly lifeline: Lifeline = new Lifeline(this.scope)
  readonly probe: ProbeLink
  readonly activity: Activity = new Activity(this.scope, this.secrets)
  readonly responses: Responses
  readonly outlook: Outlook
  readonly refusals: Refusals = new Refusals(this.scope, this.activity)
  readonly restingPointer: RestingPointer = new RestingPointer(this.scope)
  readonly announcements: Announcements = new Announcements(this)
  readonly editCounts = new WeakMap<Element, number>()
  readonly refs: Refs = new Refs(this)
  readonly frameKeys: FrameKeys = new FrameKeys()
  readonly baseline: Baseline = new Baseline()
  readonly bookmarks = new Map<string, WeakRef<Node>>()
  readonly driver: Driver = new Driver()
  readonly heldFile: HeldFile = new HeldFile()
  readonly userTyped = new Map<Element, string>()
  readonly emptiedFrames = new Set<Element>()
  readonly action: Action
  readonly clipboard: PageClipboard
  readonly marker: Marker = new Marker(this.scope, this.activity.markerId)
  readonly paintHold: PaintHold = new PaintHold()
  readonly secretCover: SecretCover = new SecretCover(this.scope, this.secrets)
  readonly announcedFrames = new Map<string, MessageEventSource | null>()
  readonly recorder: Recorder = new Recorder(this)
  choosing: Choosing | undefined
  upload: Upload = { pieces: [] }
  heldList: HeldList | undefined
  styled: DeveloperContext['styled']
  pageToolCall: DeveloperContext['pageToolCall']
  #root: Element | null = document.documentElement

  constructor({ channel, loadedUnwatched, silentTimers }: PageParams<'hello'>) {
    this.channel = channel
    this.probe = new ProbeLink(this.scope, channel)
    this.responses = new Responses(this.scope, this.probe)
    this.outlook = new Outlook(this.scope, this.probe, this.activity, silentTimers)
    // The order counts: a press that is late or misplaced is swallowed before the listeners after it can see it.
    this.action = new Action(this, new Lateness(this.scope, this.lifeline))
    installClickGuard(this)
    installTypingGuard(this)
    watchInput(this, loadedUnwatched)
    installInterception(this)
    this.clipboard = new PageClipboard(this)
    watchPrompts(this)
    checkOwnerOnReturn(this, channel)
    listenForChildren(this)
    this.scope.onEnd(() => handBack(this))
  }

  get redactor(): Redactor {
    return this.secrets.redactor
  }

  mention(element: Element): string {
    return mention(this, element)
  }

  /** Takes what the worker tells with every trip. */
  brief({ secrets, blocksWrites = false, isRecording }: PageTrip): void {
    if (secrets) this.secrets.give(secrets)
    this.driver.blocksWrites = blocksWrites
    if (isRecording) this.recorder.start()
  }

  /** Each worker greets the page once. A worker that has restarted finds the session as the last one left it. */
  greet(isAgentsTurn: boolean): void {
    this.keepListening()
    // The last worker may have died while a trip of its own was setting the guards.
    if (this.driver.isAgentInput) endInput(this)
    this.driver.isAgentsTurn ||= isAgentsTurn
    this.probe.ask('greeted', '')
    if (window !== top) return
    this.lifeline.tie(() => {
      if (this.driver.isAgentInput) endInput(this)
      notify({ kind: 'wake' })
    })
  }

  /** document.open() removes every listener on the window, ours too, and leaves a new root element. */
  keepListening(): void {
    if (this.#root === document.documentElement) return
    this.#root = document.documentElement
    this.scope.listenAgain()
  }
}
