import { computed, effect, type ReadonlySignal, type Signal, signal } from '@preact/signals'
// The panel's port to the worker is the one thing that goes through the polyfill: `runtime.connect` is the same in all
// browsers. The rest of the extension needs APIs that only Chromium has, and uses `chrome` directly.
import browser from 'webextension-polyfill'
import type { EntryNotice } from '../../../protocol/chat.ts'
import { Emitter } from '../../../protocol/emitter.ts'
import { PANEL_METHODS, PANEL_PORT, type PanelState, WORKER_METHODS } from '../../../protocol/panel-link.ts'
import { Peer } from '../../../protocol/rpc.ts'
import type { StepNotice } from '../../../protocol/timeline.ts'

/** Keeps a worker that fails as it starts from being restarted in a tight loop. */
const RECONNECT_MS = 250

type WorkerPeer = Peer<typeof PANEL_METHODS, typeof WORKER_METHODS>

/** The panel's link to the service worker, and what the worker tells it. */
export class WorkerLink {
  readonly state: Signal<PanelState> = signal({ connection: { state: 'connecting' }, conversations: [] })
  readonly hasHost: ReadonlySignal<boolean> = computed(() => this.state.value.connection.state === 'connected')
  readonly steps: Emitter<StepNotice> = new Emitter()
  readonly entries: Emitter<EntryNotice> = new Emitter()
  readonly settingsChanged: Emitter = new Emitter()
  /** Replaced when Chrome stops the service worker. Connecting again wakes it. */
  readonly peer: Signal<WorkerPeer> = signal(this.#connect())

  /** Resolves once the state has this conversation. */
  listing(conversationId: string): Promise<void> {
    const isListed = (): boolean => this.state.value.conversations.some(({ id }) => id === conversationId)
    return new Promise((resolve) => {
      effect(function (this: { dispose(): void }) {
        if (!isListed()) return
        this.dispose()
        resolve()
      })
    })
  }

  /** A message arrives a moment before the state which says that its turn has begun. */
  #markInTurn(conversationId: string): void {
    const conversations = this.state.value.conversations.map((view) =>
      view.id === conversationId ? { ...view, isInTurn: true } : view,
    )
    this.state.value = { ...this.state.value, conversations }
  }

  #connect(): WorkerPeer {
    const port = browser.runtime.connect({ name: PANEL_PORT })
    const peer: WorkerPeer = new Peer({
      local: PANEL_METHODS,
      remote: WORKER_METHODS,
      handlers: {
        state: (state) => {
          this.state.value = state
        },
        step: (notice) => this.steps.emit(notice),
        chatEntry: (notice) => {
          if (notice.entry.body.kind === 'user') this.#markInTurn(notice.conversationId)
          this.entries.emit(notice)
        },
        settingsChanged: () => this.settingsChanged.emit(),
      },
      send: (message): void => port.postMessage(message),
      onError: (error, method) => console.error(`A message from the worker was dropped (${method}).`, error),
    })
    port.onMessage.addListener((message: unknown): void => peer.receive(message))
    port.onDisconnect.addListener((): void => {
      peer.close(new Error('The extension was restarting. Try again.'))
      this.state.value = { ...this.state.value, connection: { state: 'connecting' } }
      setTimeout(() => {
        this.peer.value = this.#connect()
      }, RECONNECT_MS)
    })
    return peer
  }
}
