import type { VNode } from 'preact'
import type { Connection, PanelState } from '../../protocol/panel-link.ts'
import { Conversation } from './conversation.tsx'

const STATUS: Record<Connection['state'], string> = {
  connecting: 'Connecting…',
  connected: 'Connected',
  missing: 'Not set up',
  lost: 'Disconnected',
}

function Repair({ connection, onRetry }: { connection: Connection; onRetry(): void }): VNode {
  return (
    <section class="card">
      <h2>{connection.state === 'missing' ? 'One step left' : 'The local host stopped'}</h2>
      <p>
        {connection.state === 'missing'
          ? 'Agents reach this browser through a small program on your computer. Install it from a terminal:'
          : 'Agents cannot reach this browser. If it does not come back by itself, install it again from a terminal:'}
      </p>
      <code>tabreins setup</code>
      {connection.detail && <p class="quiet">{connection.detail}</p>}
      <button type="button" onClick={onRetry}>
        Retry
      </button>
    </section>
  )
}

function NoConversations(): VNode {
  return (
    <section class="card">
      <h2>No agent is working here</h2>
      <p>Add this command to your agent as an MCP server. The tabs that it opens will be listed here.</p>
      <code>tabreins mcp</code>
    </section>
  )
}

export function Panel({ state, onRetry }: { state: PanelState; onRetry(): void }): VNode {
  const { connection, conversations } = state
  return (
    <main>
      <header>
        <h1>Conversations</h1>
        <p role="status" data-state={connection.state}>
          {STATUS[connection.state]}
        </p>
      </header>
      {(connection.state === 'missing' || connection.state === 'lost') && (
        <Repair connection={connection} onRetry={onRetry} />
      )}
      {connection.state === 'connected' && conversations.length === 0 && <NoConversations />}
      {conversations.map((conversation) => (
        <Conversation key={conversation.id} conversation={conversation} />
      ))}
    </main>
  )
}
