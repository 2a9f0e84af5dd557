import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Connection } from '../../protocol/panel-link.ts'
import { AgentSetup } from './agents/agent-setup.tsx'
import { focusComposer } from './chat/composer.tsx'
import { Suggestions } from './chat/suggestions.tsx'
import { ShareRow } from './conversation/share-row.tsx'
import { Button } from './parts/button.tsx'
import { CopyLine } from './parts/copy-line.tsx'
import { Icon } from './parts/icon.tsx'
import { Words } from './parts/notice.tsx'
import { Segments } from './parts/segments.tsx'
import { useStore } from './store/store.ts'

export function Repair({ connection: { state, detail = '', command } }: { connection: Connection }): VNode {
  const { worker } = useStore()
  const [checkedAt, setCheckedAt] = useState<string>()
  // If the host answers, this card goes.
  const check = (): void => {
    worker.peer.value.notify('reconnect', null)
    setCheckedAt(new Date().toLocaleTimeString())
  }
  return (
    <section class="card repair">
      <h2>{state === 'missing' ? 'One step left' : 'Agents cannot reach this browser'}</h2>
      <p>
        <Words text={detail} />
      </p>
      {command && <CopyLine key={command} line={command} what="the command" />}
      <Button look="primary" label="Check again" onPress={check} />
      <p class="quiet" aria-live="polite">
        {checkedAt && `Checked at ${checkedAt}. The host has not answered.`}
      </p>
    </section>
  )
}

function AddAgent({ lines = [] }: { lines: Connection['clientLines'] }): VNode {
  const [chosen, choose] = useState<string>()
  const shown = lines.find(({ client }) => client === chosen) ?? lines[0]
  // A client's name may go on to say where its line belongs.
  const options = Object.fromEntries(lines.map(({ client }) => [client, client.replace(/\s*[(,].*/, '')]))
  return (
    <section class="card">
      <h2>Connect an agent</h2>
      <p class="quiet">
        Add <code>tabreins mcp</code> to it as an MCP server, then ask it to open a page.
      </p>
      {shown && <Segments name="Agent" options={options} value={shown.client} onChoose={choose} />}
      {shown && options[shown.client] !== shown.client && <p class="quiet">{shown.client}</p>}
      {shown && <CopyLine key={shown.client} line={shown.line} what={`the line for ${options[shown.client]}`} />}
    </section>
  )
}

/** What is shown while there is no conversation. */
export function Welcome({ connection }: { connection: Connection }): VNode {
  const { agents } = useStore()
  if (connection.state === 'connecting') {
    return (
      <div class="empty">
        <Icon name="spinner" />
      </div>
    )
  }
  return (
    <div class="page">
      <div class="hero">
        <img src="/icons/icon-128.png" alt="" width="48" height="48" />
        <h2>No agent is working here</h2>
        <p>An agent gets a tab group of its own and sees nothing else. You watch each step here, and can stop it.</p>
      </div>
      {connection.state === 'connected' ? (
        <>
          {agents.isLacking && <AgentSetup onDone={focusComposer} />}
          {agents.chosenFor(undefined) && <Suggestions />}
          <AddAgent lines={connection.clientLines} />
        </>
      ) : (
        <Repair connection={connection} />
      )}
      <section class="card">
        <h2>Or start from this page</h2>
        <ShareRow />
      </section>
    </div>
  )
}
