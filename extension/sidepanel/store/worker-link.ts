import browser from 'webextension-polyfill'
import type { TranscriptEntry } from '../../../protocol/chat.ts'
import { PANEL_METHODS, PANEL_PORT, type PanelState, WORKER_METHODS } from '../../../protocol/panel-link.ts'
import { Peer } from '../../../protocol/rpc.ts'
import type { TimelineStep } from '../../../protocol/timeline.ts'
import { Cell } from './cell.ts'

/** Keeps a worker that fails as it starts from being restarted in a tight loop. */
const RECONNECT_MS = 250

type Worker = Peer<typeof PANEL_METHODS, typeof WORKER_METHODS>

export const panelState = new Cell<PanelState>({ connection: { state: 'connecting' }, conversations: [] })
export const latestStep = new Cell<{ conversationId: string; step: TimelineStep } | undefined>(undefined)
export const latestEntry = new Cell<{ conversationId: string; entry: TranscriptEntry } | undefined>(undefined)
/** Grows whenever the settings change. */
export const settingsRevision = new Cell(0)
/** Replaced when Chrome stops the service worker. Connecting again wakes it. */
export const worker: Cell<Worker> = new Cell(connect())

/** A message arrives a moment before the state which says that its turn has begun. */
function markInTurn(conversationId: string): void {
  const conversations = panelState.value.conversations.map((view) =>
    view.id === conversationId ? { ...view, isInTurn: true } : view,
  )
  panelState.set({ ...panelState.value, conversations })
}

function connect(): Worker {
  const port = browser.runtime.connect({ name: PANEL_PORT })
  const peer: Worker = new Peer({
    local: PANEL_METHODS,
    remote: WORKER_METHODS,
    handlers: {
      state: (state) => panelState.set(state),
      step: (notice) => latestStep.set(notice),
      chatEntry: (notice) => {
        if (notice.entry.body.kind === 'user') markInTurn(notice.conversationId)
        latestEntry.set(notice)
      },
      settingsChanged: () => settingsRevision.set(settingsRevision.value + 1),
    },
    send: (message): void => port.postMessage(message),
  })
  port.onMessage.addListener((message: unknown): void => peer.receive(message))
  port.onDisconnect.addListener((): void => {
    peer.close(new Error('The extension was restarting. Try again.'))
    panelState.set({ ...panelState.value, connection: { state: 'connecting' } })
    setTimeout(() => worker.set(connect()), RECONNECT_MS)
  })
  return peer
}
