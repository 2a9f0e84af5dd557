import './jitless.ts'
import { render } from 'preact'
import type { PanelState } from '../../protocol/panel-link.ts'
import { Panel } from './panel.tsx'
import { linkToWorker } from './worker-link.ts'

const worker = linkToWorker(show)

function show(state: PanelState): void {
  render(<Panel state={state} onRetry={worker.reconnectHost} />, document.body)
}

show({ connection: { state: 'connecting' }, conversations: [] })
