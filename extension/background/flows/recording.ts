import type { Gesture, Moment, RecordedStep } from '../../../protocol/flows/recording.ts'
import { recordedStepSchema } from '../../../protocol/flows/recording.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { tracedWrites } from '../actions/writes.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { RequestWatch } from '../page/request-watch.ts'
import { placed } from '../page/tracing.ts'
import { lastKnownPage } from '../registry/listing.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'

type Open = { tab: Tab; step: RecordedStep; at: number; watch: RequestWatch; timer: number }
type Move = Moment & { tab: Tab }
type Dialog = { at: number; text: string | undefined; answer?: Gesture['args'] }
type Send = (conversation: Conversation, step: RecordedStep) => Promise<unknown>

/** What comes later than this after a gesture is not taken for its outcome. */
const OUTCOME_MS = 3_000
const MOST_TEXTS = 5
const REMEMBERED_DIALOGS = 20

/** Joins each of the user's gestures with what followed it, and hands it to the journal as a step. */
export class Recordings {
  readonly #registry: Registry
  readonly #send: Send
  readonly #open = new Map<Conversation, Open[]>()
  /** The latest of each tab that is followed. */
  readonly #dialogs = new WeakMap<Tab, Dialog[]>()
  /** Their last gestures may still be on the way. */
  readonly #stopping = new Set<Conversation>()
  #sent: Promise<unknown> = Promise.resolve()

  constructor(registry: Registry, send: Send) {
    this.#registry = registry
    this.#send = send
    registry.changed.listen(() => {
      for (const tab of registry.tabs)
        if (tab.conversation.record.isRecording && !this.#dialogs.has(tab)) this.#follow(tab)
    })
  }

  /** Resolves once the journal has every step. */
  async set(conversation: Conversation, isOn: boolean): Promise<void> {
    const tabs = this.#registry.tabsOf(conversation)
    if (!isOn && conversation.record.isRecording) this.#stopping.add(conversation)
    conversation.update({ isRecording: isOn || undefined })
    if (isOn) await Promise.allSettled(tabs.map((tab) => tab.documents.greetAll()))
    const asked = tabs.flatMap((tab) =>
      tab.documents.known.filter(({ block }) => !isOn || !block).map((document) => document.tell('record', isOn)),
    )
    await Promise.race([Promise.all(asked), new Promise((resolve) => setTimeout(resolve, LIMITS.actionableMs))])
    this.#stopping.delete(conversation)
    this.#close(conversation)
    await this.#sent
  }

  #follow(tab: Tab): void {
    const { conversation, debugger: session } = tab
    const isOn = (): boolean =>
      (conversation.record.isRecording || this.#stopping.has(conversation)) && !tab.driver.operation
    const clip = (text: string): string => conversation.redactor.clip(text, LIMITS.messageChars)
    const dialogs: Dialog[] = []
    this.#dialogs.set(tab, dialogs)
    // Only with the debugger do we learn of dialogs, and of what listens for clicks.
    if (!session.isAttached && !tab.documents.top?.block) void session.attach().catch(() => {})
    tab.gestures.listen(({ gesture, moment = { at: Date.now() }, document }) => {
      if (!isOn() || document?.block) return
      if (gesture) this.#onGesture(tab, gesture, moment, document)
      else this.#close(conversation, { tab, ...moment })
    })
    // These come the same way as gestures, and so in order.
    tab.announced.listen((text) => {
      const trace = isOn() && this.#open.get(conversation)?.findLast((open) => open.tab === tab)?.step.trace
      if (trace) trace.messages = [...(trace.messages ?? []), clip(text)].slice(0, MOST_TEXTS)
    })
    session.on('Page.javascriptDialogOpening', ({ type, message, url }) => {
      if (!isOn()) return
      dialogs.push({ at: Date.now(), text: type === 'beforeunload' || tab.blockFor(url) ? undefined : clip(message) })
      dialogs.splice(0, dialogs.length - REMEMBERED_DIALOGS)
    })
    session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      const dialog = isOn() && dialogs.at(-1)
      // What is typed into a prompt may be a password, so it becomes an input.
      if (dialog && result) dialog.answer = { dialog: 'accept', ...(userInput && { promptText: MASK }) }
    })
  }

  #onGesture(tab: Tab, gesture: Gesture, moment: Moment, document: PageDocument | undefined): void {
    const { tool, args, target, other, isSecret } = gesture
    const { conversation } = tab
    if ((target && !document) || (tool === 'open' && (!isWebUrl(`${args.url}`) || tab.blockFor(`${args.url}`)))) return
    const isSameClick = ({ step }: Open): boolean =>
      tool === 'click' && step.tool === 'click' && step.trace.target?.name === target?.name && !step.args.double
    const earlier = this.#open.get(conversation) ?? []
    // A double click has come as two clicks first.
    if (args.double) for (const open of earlier.filter(isSameClick)) this.#drop(open)
    const kept = args.double ? earlier.filter((open) => !isSameClick(open)) : earlier
    const waiting = kept.slice(-1).filter(isSameClick)
    this.#open.set(conversation, kept.slice(0, kept.length - waiting.length))
    this.#close(conversation, { tab, ...moment })
    for (const open of waiting) this.#finish(open, { tab, ...moment })
    const page = lastKnownPage(tab, moment.url)
    const [own, goal] = [target, other].map(
      (locator) => locator && document && placed(locator, document, conversation.redactor),
    )
    const trace = { page, target: own, other: goal, isSecret }
    const step: RecordedStep = { tool, args, tabId: tab.id, url: page?.url ?? '', trace }
    const timer = setTimeout(() => this.#closeWhenLoaded(tab), OUTCOME_MS)
    const { at } = moment
    this.#open.set(conversation, [...waiting, { tab, step, at, watch: tab.requests.watch(undefined, at), timer }])
  }

  /** A dialog holds its step open for as long as the user thinks. */
  #closeWhenLoaded(tab: Tab): void {
    const open = this.#open.get(tab.conversation)?.at(-1)
    if (open && (tab.dialogs.isOpen || tab.documents.isNavigating))
      open.timer = setTimeout(() => this.#closeWhenLoaded(tab), OUTCOME_MS)
    else this.#close(tab.conversation)
  }

  #drop({ watch, timer }: Open): void {
    watch.stop()
    clearTimeout(timer)
  }

  /** Gives a step what happened from its gesture until the user's `next` move. */
  #finish(open: Open, next: Move | undefined): void {
    const { tab, step, watch } = open
    if (step.trace.writes) return
    this.#drop(open)
    const isOwn = ({ at }: { at: number }): boolean => at >= open.at && (!next || at < next.at)
    const dialogs = this.#dialogs.get(tab)?.filter(isOwn) ?? []
    const texts = dialogs.flatMap(({ text }) => text ?? []).slice(0, MOST_TEXTS)
    if (texts.length > 0) step.trace.dialogs = texts
    step.args = Object.assign({}, step.args, ...dialogs.map(({ answer }) => answer))
    step.trace.writes = tracedWrites(watch.writes.filter(isOwn), tab.conversation.redactor)
    if (!tab.documents.top?.block) step.url = lastKnownPage(tab, next?.tab === tab ? next.url : undefined)?.url ?? ''
  }

  #close(conversation: Conversation, next?: Move): void {
    for (const open of this.#open.get(conversation) ?? []) {
      this.#finish(open, next)
      this.#sent = this.#send(conversation, conversation.vault.redact(recordedStepSchema, open.step)).catch(() => {})
    }
    this.#open.delete(conversation)
  }
}
