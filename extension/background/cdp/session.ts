import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping'
import { Emitter } from '../../../protocol/emitter.ts'
import { messageOf } from '../../../protocol/errors.ts'
import { noteEarlierListeners } from './earlier-listeners.ts'

type Commands = ProtocolMapping.Commands
type Events = ProtocolMapping.Events
export type CommandParams<Name extends keyof Commands> = Commands[Name]['paramsType'][0]
export type EventParams<Name extends keyof Events> = Events[Name][0]
type Listener<Name extends keyof Events> = (params: EventParams<Name>, sessionId: string | undefined) => void

const CATCH_UP_MS = 2_000
/** Only frames are wanted, but Chrome holds the others at their start too, and for ever unless we attach to them. */
const HELD_AT_START = [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }]

type SessionDeps = {
  chromeId: number
  /** Names the events between the probe and the page script. */
  channel: string
  probeSource: Promise<string>
}
type SetUp = (sessionId?: string) => Promise<unknown>

/** The command was sent, and the debugger or the page went away before the answer. */
export function wasUnderWay(error: unknown): boolean {
  return /Detached while handling|navigated or closed/.test(messageOf(error))
}

/** The command was never sent, because the debugger had been taken from us. */
export function wasTurnedAway(error: unknown): boolean {
  return /not attached|chrome-extension:/.test(messageOf(error))
}

/** The tab shows one of the browser's warning pages, in which an attached debugger is refused too. */
export function wasKeptOut(error: unknown): boolean {
  return /Cannot attach to this target/.test(messageOf(error))
}

/** Chrome's debugger on one tab, and on the frames in it that have a process of their own. */
export class DebuggerSession {
  /** The sessions of the frames that have a process of their own. */
  readonly children = new Set<string>()
  /** The debugger's number for the world of our own script, in each frame, and the session that has it. */
  readonly ownWorlds = new Map<string, { id: number; child: string | undefined }>()
  /** Names the attachment and the frames in which file choosers are intercepted, while they are. */
  chooserReach: string | undefined
  readonly #deps: SessionDeps
  readonly #setUps: SetUp[] = []
  readonly #events = new Map<string, Emitter<{ params: unknown; sessionId?: string }>>()
  readonly #retainers = new Set<object>()
  #attachedAt: number | undefined
  #wasTaken = false
  #hasAnswered = false
  #enabled: Promise<unknown> = Promise.resolve()
  #caughtUp: Promise<unknown> = Promise.resolve()

  constructor(deps: SessionDeps) {
    this.#deps = deps
    this.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      if (targetInfo.type !== 'iframe') {
        // After the other listeners, so that what they set holds from the worker's first line.
        queueMicrotask(() => this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId).catch(() => {}))
        return
      }
      this.children.add(sessionId)
      void this.#enable(sessionId)
    })
    this.on('Target.detachedFromTarget', ({ sessionId }) => this.children.delete(sessionId))
    this.on('Runtime.executionContextCreated', ({ context }, child) => {
      if (context.origin === location.origin) this.ownWorlds.set(context.auxData.frameId, { id: context.id, child })
    })
    this.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.ownWorlds.delete(frameId))
  }

  get isAttached(): boolean {
    return this.#attachedAt !== undefined
  }

  get attachedAt(): number {
    return this.#attachedAt ?? 0
  }

  /** Chrome ended the last attachment, as it does when another extension's frame starts to load. */
  get wasTaken(): boolean {
    return this.#wasTaken
  }

  /** Resolves once the page has answered since we attached. It cannot while it shows an older dialog. */
  get enabled(): Promise<unknown> {
    return this.#enabled
  }

  get hasAnswered(): boolean {
    return this.#hasAnswered
  }

  /** Resolves once the probe knows of the listeners that pages added before we attached. */
  get caughtUp(): Promise<unknown> {
    return this.#caughtUp
  }

  /** Whether something is in force that would end with the attachment. */
  get isRetained(): boolean {
    return this.#retainers.size > 0
  }

  /** Keeps the debugger on an idle tab. Returns the function that lets go. */
  retain(): () => void {
    const retainer = {}
    this.#retainers.add(retainer)
    return () => this.#retainers.delete(retainer)
  }

  /** Chrome forgets all settings with the attachment. `setUp` runs at each one: for the tab, and for each child. */
  onAttach(setUp: SetUp): void {
    this.#setUps.push(setUp)
  }

  send<Name extends keyof Commands>(
    method: Name,
    params?: CommandParams<Name>,
    sessionId?: string,
  ): Promise<Commands[Name]['returnType']> {
    const sent = chrome.debugger.sendCommand({ tabId: this.#deps.chromeId, sessionId }, method, { ...params })
    // A frame that was still loading when we attached brings no word from Chrome, only refusals.
    sent.catch((error: unknown) => this.isAttached && wasTurnedAway(error) && this.onDetached('target_closed'))
    return sent as Promise<Commands[Name]['returnType']>
  }

  /** Sends to the tab and to each frame with a process of its own. Only the tab's answer is waited for. */
  sendEverywhere<Name extends keyof Commands>(method: Name, params?: CommandParams<Name>): Promise<unknown> {
    for (const child of this.children) this.send(method, params, child).catch(() => {})
    return this.send(method, params)
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(event: Name, listener: Listener<Name>): () => void {
    const emitter = this.#events.get(event) ?? new Emitter()
    this.#events.set(event, emitter)
    return emitter.listen(({ params, sessionId }) => listener(params as EventParams<Name>, sessionId))
  }

  emit(event: string, params: unknown, sessionId?: string): void {
    this.#events.get(event)?.emit({ params, sessionId })
  }

  async attach(): Promise<void> {
    await chrome.debugger.attach({ tabId: this.#deps.chromeId }, '1.3').catch(async (error: unknown) => {
      if (!/already attached/.test(messageOf(error)) || !(await this.#isOurs())) throw error
    })
    await this.#begin()
  }

  /** Takes up the attachment of an earlier worker, which outlives it. False if there is none. */
  async adopt(): Promise<boolean> {
    if (this.isAttached || !(await this.#isOurs()) || this.isAttached) return false
    // Chrome announces each frame's session once, and that was to the earlier worker.
    this.send('Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false, flatten: true }).catch(
      () => {},
    )
    await this.#begin()
    return true
  }

  async detach(): Promise<void> {
    this.onDetached()
    await chrome.debugger.detach({ tabId: this.#deps.chromeId }).catch(() => {})
  }

  onDetached(reason: string = ''): void {
    this.#attachedAt = undefined
    this.#wasTaken = reason === 'target_closed'
    this.children.clear()
    this.emit('Inspector.detached', { reason })
  }

  /** The browser answers this itself, whatever state the page is in. */
  #isOurs(): Promise<boolean> {
    return this.send('Input.setIgnoreInputEvents', { ignore: false }).then(
      () => true,
      () => false,
    )
  }

  async #begin(): Promise<void> {
    this.#attachedAt = Date.now()
    await this.#deps.probeSource
    this.#hasAnswered = false
    this.#enabled = this.#enable().then(() => {
      this.#hasAnswered = true
    })
  }

  async #enable(sessionId?: string): Promise<void> {
    const channel = JSON.stringify(this.#deps.channel)
    const source = `((CHANNEL) => {${await this.#deps.probeSource}\n})(${channel})`
    await Promise.allSettled([
      !sessionId && this.send('Inspector.enable'),
      ...this.#setUps.map((setUp) => setUp(sessionId)),
      this.send('Page.enable', {}, sessionId),
      this.send('Runtime.enable', undefined, sessionId),
      this.send('Log.enable', undefined, sessionId),
      this.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId),
      this.send(
        'Target.setAutoAttach',
        { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: HELD_AT_START },
        sessionId,
      ),
      sessionId && this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId),
    ])
    const noted = noteEarlierListeners((method, params) => this.send(method, params, sessionId), this.#deps.channel)
    const givenUp = new Promise((resolve) => setTimeout(resolve, CATCH_UP_MS))
    this.#caughtUp = Promise.race([Promise.allSettled([sessionId && this.caughtUp, noted]), givenUp])
  }
}

export function followDebugger(
  withSession: (chromeId: number | undefined, handle: (session: DebuggerSession) => void) => void,
): void {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) =>
    withSession(tabId, (session) => session.emit(method, params, sessionId)),
  )
  chrome.debugger.onDetach.addListener(({ tabId }, reason) =>
    withSession(tabId, (session) => session.onDetached(reason)),
  )
}

export function onCancelBar(listener: () => unknown): void {
  chrome.debugger.onDetach.addListener((_target, reason) => reason === 'canceled_by_user' && listener())
}
