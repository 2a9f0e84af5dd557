import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping'
import { messageOf } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import probeFile from '../../content/main-world/probe.ts?iife'
import type { TabRecord } from '../tabs/records.ts'
import { noteEarlierListeners } from './earlier-listeners.ts'

type Commands = ProtocolMapping.Commands
type Events = ProtocolMapping.Events
export type CommandParams<Name extends keyof Commands> = Commands[Name]['paramsType'][0]
export type EventParams<Name extends keyof Events> = Events[Name][0]
type Listener<Name extends keyof Events> = (params: EventParams<Name>, sessionId: string | undefined) => void

const CATCH_UP_MS = 2_000
/** Only frames are wanted, but Chrome holds the others at their start too, and for ever unless we attach to them. */
const HELD_AT_START = [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }]

const probeSource: Promise<string> = fetch(chrome.runtime.getURL(probeFile)).then((response) => response.text())

/** The command was sent, and the debugger or the page went away before the answer. */
export function wasUnderWay(error: unknown): boolean {
  return /Detached while handling|navigated or closed/.test(messageOf(error))
}

/** The command was never sent, because the debugger had been taken from us. */
export function wasTurnedAway(error: unknown): boolean {
  return /not attached|chrome-extension:/.test(messageOf(error))
}

/** Chrome's debugger on one tab, and on the frames in it that have a process of their own. */
export class DebuggerSession {
  isAttached = false
  attachedAt = 0
  /** A hidden tab draws nothing and drops input unless it is kept awake. */
  isAwake = false
  /** Resolves once the page has answered since we attached. It cannot while it shows an older dialog. */
  enabled: Promise<unknown> = Promise.resolve()
  hasAnswered = false
  /** Chrome ended the last attachment, as it does when another extension's frame starts to load. */
  wasTaken = false
  /** Resolves once the probe knows of the listeners that pages added before we attached. */
  caughtUp: Promise<unknown> = Promise.resolve()
  readonly children = new Set<string>()
  /** The debugger's number for the world of our own script, in each frame. */
  readonly ownWorlds = new Map<string, number>()
  /** More to send at each attachment, to the tab and to each frame with a process of its own. */
  readonly setUps: ((sessionId?: string) => Promise<unknown>)[] = []
  readonly #record: TabRecord
  readonly #listeners = new Map<string, Set<(params: never, sessionId: string | undefined) => void>>()
  #timers: number[] = []

  constructor(record: TabRecord) {
    this.#record = record
    this.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      if (targetInfo.type !== 'iframe') {
        this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId).catch(() => {})
        return
      }
      this.children.add(sessionId)
      void this.#enable(sessionId)
    })
    this.on('Target.detachedFromTarget', ({ sessionId }) => this.children.delete(sessionId))
    this.on('Runtime.executionContextCreated', ({ context }) => {
      if (context.origin === location.origin) this.ownWorlds.set(context.auxData.frameId, context.id)
    })
    this.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.ownWorlds.delete(frameId))
  }

  send<Name extends keyof Commands>(
    method: Name,
    params?: CommandParams<Name>,
    sessionId?: string,
  ): Promise<Commands[Name]['returnType']> {
    const sent = chrome.debugger.sendCommand({ tabId: this.#record.chromeId, sessionId }, method, { ...params })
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
    const listeners = this.#listeners.get(event) ?? new Set()
    this.#listeners.set(event, listeners.add(listener))
    return () => listeners.delete(listener)
  }

  emit(event: string, params: unknown, sessionId?: string): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never, sessionId)
  }

  async attach(): Promise<void> {
    await chrome.debugger.attach({ tabId: this.#record.chromeId }, '1.3').catch(async (error: unknown) => {
      if (!/already attached/.test(messageOf(error)) || !(await this.#isOurs())) throw error
    })
    await this.#begin()
  }

  /** An attachment outlives the worker that made it. */
  async adopt(): Promise<void> {
    if (this.isAttached || !(await this.#isOurs()) || this.isAttached) return
    // Chrome announces each frame's session once, and that was to the earlier worker.
    this.send('Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false, flatten: true }).catch(
      () => {},
    )
    await this.#begin()
    this.restLater()
  }

  async detach(): Promise<void> {
    this.stayAwake()
    this.onDetached()
    await chrome.debugger.detach({ tabId: this.#record.chromeId }).catch(() => {})
  }

  onDetached(reason: string = ''): void {
    this.isAttached = this.isAwake = false
    this.wasTaken = reason === 'target_closed'
    this.children.clear()
    this.emit('Inspector.detached', { reason })
  }

  /** A screencast whose first frames are never acknowledged makes the tab draw at full rate, and captures nothing more. */
  async wake(): Promise<void> {
    this.isAwake = true
    await Promise.allSettled([
      this.sendEverywhere('Emulation.setFocusEmulationEnabled', { enabled: true }),
      this.send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 }),
    ])
  }

  stayAwake(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer)
  }

  restLater(): void {
    this.stayAwake()
    if (!this.isAttached) return
    this.#timers = [setTimeout(() => this.#sleep(), LIMITS.awakeMs)]
    // Emulation and a preview's rules last only as long as the attachment.
    const mustStay = this.#record.emulation || this.#record.kind !== 'web'
    if (!mustStay) this.#timers.push(setTimeout(() => void this.detach(), LIMITS.attachedMs))
  }

  emulate(): Promise<unknown> {
    const { width = 0, height = 0, colorScheme = '' } = this.#record.emulation ?? {}
    return Promise.all([
      width || height
        ? this.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 0, mobile: false })
        : this.send('Emulation.clearDeviceMetricsOverride'),
      this.sendEverywhere('Emulation.setEmulatedMedia', {
        features: [{ name: 'prefers-color-scheme', value: colorScheme }],
      }),
    ])
  }

  #sleep(): void {
    this.isAwake = false
    void Promise.allSettled([
      this.send('Page.stopScreencast'),
      this.sendEverywhere('Emulation.setFocusEmulationEnabled', { enabled: false }),
    ])
  }

  /** The browser answers this itself, whatever state the page is in. */
  #isOurs(): Promise<boolean> {
    return this.send('Input.setIgnoreInputEvents', { ignore: false }).then(
      () => true,
      () => false,
    )
  }

  async #begin(): Promise<void> {
    this.isAttached = true
    this.attachedAt = Date.now()
    await probeSource
    this.hasAnswered = false
    this.enabled = this.#enable().then(() => {
      this.hasAnswered = true
    })
    if (this.#record.emulation) this.emulate().catch(() => {})
  }

  async #enable(sessionId?: string): Promise<void> {
    const channel = JSON.stringify(this.#record.channel)
    const source = `((CHANNEL) => {${await probeSource}\n})(${channel})`
    await Promise.allSettled([
      !sessionId && this.send('Inspector.enable'),
      ...this.setUps.map((setUp) => setUp(sessionId)),
      this.send('Page.enable', {}, sessionId),
      this.send('Runtime.enable', undefined, sessionId),
      this.send('Log.enable', undefined, sessionId),
      this.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId),
      this.send(
        'Target.setAutoAttach',
        { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: HELD_AT_START },
        sessionId,
      ),
      sessionId && this.isAwake && this.send('Emulation.setFocusEmulationEnabled', { enabled: true }, sessionId),
      sessionId && this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId),
    ])
    const noted = noteEarlierListeners((method, params) => this.send(method, params, sessionId), this.#record.channel)
    const givenUp = new Promise((resolve) => setTimeout(resolve, CATCH_UP_MS))
    this.caughtUp = Promise.race([Promise.allSettled([sessionId && this.caughtUp, noted]), givenUp])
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
