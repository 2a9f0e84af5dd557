import pLimit from 'p-limit'
import type { EntryNotice } from '../../../protocol/chat.ts'
import type { Emitter } from '../../../protocol/emitter.ts'
import { LIFELINE_PORT } from '../../../protocol/identity.ts'
import { PANEL_METHODS, PANEL_PORT, WORKER_METHODS } from '../../../protocol/panel-link.ts'
import { Peer } from '../../../protocol/rpc.ts'
import type { StepNotice } from '../../../protocol/timeline.ts'
import type { Recordings } from '../flows/recording.ts'
import { logLinkError } from '../link/host-link.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import { panelCommands } from './commands.ts'
import type { OpenPanels } from './open-panels.ts'
import { type PanelStateDeps, panelState } from './panel-state.ts'
import type { Steering } from './steering.ts'

type PanelDeps = PanelStateDeps & {
  steering: Steering
  recordings: Recordings
  policy: PolicyStore
  panels: OpenPanels
  chatEntries: Emitter<EntryNotice>
  steps: Emitter<StepNotice>
}

/** A busy agent changes the state hundreds of times a second, and nobody reads that fast. */
const UPDATE_GAP_MS = 40
/** Nothing tells us when a previewed file changes on disk. */
const PREVIEW_POLL_MS = 1_000

/** Content scripts can open ports too, and they run beside pages. */
function isOwnPage({ sender }: chrome.runtime.Port): boolean {
  return sender?.origin === location.origin
}

function serve(port: chrome.runtime.Port, deps: PanelDeps): void {
  const { host, states, policy, panels, chatEntries, steps } = deps
  const { registry } = deps.services
  const peer = new Peer({
    local: WORKER_METHODS,
    remote: PANEL_METHODS,
    handlers: { ...panelCommands(deps), inSight: (isInSight) => panels.set(port, isInSight) },
    send: (message) => port.postMessage(message),
    onError: logLinkError,
  })
  const inTurn = pLimit(1)
  const sendState = async (): Promise<void> => {
    peer.notify('state', await panelState(deps))
    await new Promise((resolve) => setTimeout(resolve, UPDATE_GAP_MS))
  }
  // One that is already waiting will see this change too.
  const update = (): void => void (inTurn.pendingCount === 0 && inTurn(sendState).catch(() => {}))
  const poll = setInterval(() => registry.tabs.some(({ preview }) => preview) && update(), PREVIEW_POLL_MS)
  const stops = [
    chatEntries.listen((notice) => peer.notify('chatEntry', notice)),
    host.changed.listen(update),
    states.changed.listen(update),
    policy.changed.listen(() => peer.notify('settingsChanged', null)),
    steps.listen((notice) => peer.notify('step', notice)),
    () => clearInterval(poll),
    () => panels.remove(port),
  ]
  panels.set(port, false)
  port.onMessage.addListener((message) => registry.restored.then(() => peer.receive(message)))
  port.onDisconnect.addListener(() => {
    for (const stop of stops) stop()
    peer.close(new Error('The panel closed.'))
  })
  update()
}

export function servePanels(deps: PanelDeps): void {
  const { host, panels } = deps
  for (const { changed } of [host, panels])
    changed.listen(() => host.connection.state === 'connected' && host.peer?.notify('watchSteps', panels.isAnyOpen))
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PANEL_PORT && isOwnPage(port)) serve(port, deps)
    else if (port.name !== LIFELINE_PORT) port.disconnect()
  })
}
