import type { Gesture, RecordedStep } from '../../../protocol/flows/recording.ts'
import { recordedStepSchema } from '../../../protocol/flows/recording.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import { isWebUrl, withoutCredentials } from '../../../protocol/urls.ts'
import { tracedWrites } from '../actions/writes.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { RequestWatch } from '../page/request-watch.ts'
import { placed } from '../page/tracing.ts'
import { lastKnownPage } from '../registry/listing.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'

type Open = { tab: Tab; step: RecordedStep; watch: RequestWatch; timer: number }
type Send = (conversation: Conversation, step: RecordedStep) => Promise<unknown>

/** What comes later than this after a gesture is not taken for its outcome. */
const OUTCOME_MS = 3_000

/** Joins each of the user's gestures with what followed it, and hands it to the journal as a step. */
export class Recordings {
  readonly #registry: Registry
  readonly #send: Send
  readonly #open = new Map<Conversation, Open[]>()
  readonly #followed = new WeakSet<Tab>()
  #sent: Promise<unknown> = Promise.resolve()

  constructor(registry: Registry, send: Send) {
    this.#registry = registry
    this.#send = send
    registry.changed.listen(() => {
      for (const tab of registry.tabs)
        if (tab.conversation.record.isRecording && !this.#followed.has(tab)) this.#follow(tab)
    })
  }

  /** Resolves once the journal has every step. */
  async set(conversation: Conversation, isOn: boolean): Promise<void> {
    const tabs = this.#registry.tabsOf(conversation)
    const ask = async (tab: Tab, document: PageDocument): Promise<void> => {
      const typed = (await document.ask('record', isOn))?.typed
      if (typed) this.#onGesture(tab, typed, document)
    }
    conversation.update({ isRecording: isOn || undefined })
    if (isOn) await Promise.allSettled(tabs.map((tab) => tab.documents.greetAll()))
    const asked = tabs.flatMap((tab) =>
      tab.documents.known.filter(({ block }) => !isOn || !block).map((document) => ask(tab, document)),
    )
    await Promise.race([Promise.all(asked), new Promise((resolve) => setTimeout(resolve, LIMITS.actionableMs))])
    this.#close(conversation)
    await this.#sent
  }

  #follow(tab: Tab): void {
    const { conversation, debugger: session } = tab
    const isOn = (): boolean => conversation.record.isRecording === true && !tab.driver.operation
    const latest = (): RecordedStep | undefined =>
      isOn() ? this.#open.get(conversation)?.findLast((open) => open.tab === tab)?.step : undefined
    const add = (kind: 'dialogs' | 'messages', text: string): void => {
      const trace = latest()?.trace
      if (trace)
        trace[kind] = [...(trace[kind] ?? []), conversation.redactor.clip(text, LIMITS.messageChars)].slice(0, 5)
    }
    this.#followed.add(tab)
    // Only with the debugger do we learn of dialogs, and of what listens for clicks.
    if (!session.isAttached && !tab.documents.top?.block) void session.attach().catch(() => {})
    tab.gestures.listen(({ gesture, document }) => isOn() && this.#onGesture(tab, gesture, document))
    tab.announced.listen((text) => add('messages', text))
    session.on(
      'Page.javascriptDialogOpening',
      ({ type, message, url }) => type !== 'beforeunload' && !tab.blockFor(url) && add('dialogs', message),
    )
    session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      const step = latest()
      // What is typed into a prompt may be a password, so it becomes an input.
      if (step && result) step.args = { ...step.args, dialog: 'accept', ...(userInput && { promptText: MASK }) }
    })
  }

  #onGesture(tab: Tab, { tool, args, target, other, isSecret }: Gesture, document: PageDocument | undefined): void {
    const { conversation } = tab
    const { redactor } = conversation
    if (
      document?.block ||
      (target && !document) ||
      (tool === 'open' && (!isWebUrl(`${args.url}`) || tab.blockFor(`${args.url}`)))
    )
      return
    const isSameClick = ({ step }: Open): boolean =>
      tool === 'click' && step.tool === 'click' && step.trace.target?.name === target?.name && !step.args.double
    const earlier = this.#open.get(conversation) ?? []
    // A double click has come as two clicks first.
    if (args.double) for (const open of earlier.filter(isSameClick)) this.#drop(open)
    const kept = args.double ? earlier.filter((open) => !isSameClick(open)) : earlier
    const waiting = kept.slice(-1).filter(isSameClick)
    this.#open.set(conversation, kept.slice(0, kept.length - waiting.length))
    this.#close(conversation)
    const page = lastKnownPage(tab)
    const [own, goal] = [target, other].map((locator) => locator && document && placed(locator, document, redactor))
    const step: RecordedStep = {
      tool,
      args,
      tabId: tab.id,
      url: page?.url ?? '',
      trace: { page, target: own, other: goal, isSecret },
    }
    const timer = setTimeout(() => this.#closeWhenLoaded(tab), OUTCOME_MS)
    for (const open of waiting) this.#finish(open)
    this.#open.set(conversation, [...waiting, { tab, step, watch: tab.requests.watch(), timer }])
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

  #finish(open: Open): void {
    const { tab, step, watch } = open
    this.#drop(open)
    step.trace.writes ??= tracedWrites(watch.writes, tab.conversation.redactor)
  }

  #close(conversation: Conversation): void {
    for (const open of this.#open.get(conversation) ?? []) {
      const { tab, step } = open
      this.#finish(open)
      step.url = withoutCredentials(tab.documents.top?.block ? step.url : (lastKnownPage(tab)?.url ?? ''))
      this.#sent = this.#send(conversation, conversation.vault.redact(recordedStepSchema, step)).catch(() => {})
    }
    this.#open.delete(conversation)
  }
}
