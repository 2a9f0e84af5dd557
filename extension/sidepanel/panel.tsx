import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Connection } from '../../protocol/panel-link.ts'
import { Conversation } from './conversation/conversation.tsx'
import { Switcher, WaitingElsewhere } from './conversation/switcher.tsx'
import { Repair, Welcome } from './first-run.tsx'
import { Button } from './parts/button.tsx'
import { Refusal } from './parts/refusal.tsx'
import { Settings } from './settings/settings.tsx'
import { useCell } from './store/cell.ts'
import { newConversation, shownId } from './store/shown.ts'
import { panelState } from './store/worker-link.ts'

const STATUS: Record<Connection['state'], string> = {
  connecting: 'Connecting…',
  connected: 'Connected',
  missing: 'Not set up',
  lost: 'Disconnected',
}

export function Panel(): VNode {
  const { connection, conversations } = useCell(panelState)
  const chosenId = useCell(shownId)
  const [isInSettings, setInSettings] = useState(false)
  const shown = isInSettings ? undefined : conversations.find(({ id }) => id === chosenId)
  const isHostDown = connection.state === 'missing' || connection.state === 'lost'

  const show = (id: string): void => {
    setInSettings(false)
    shownId.set(id)
  }
  const startConversation = async (): Promise<void> => {
    if (await newConversation()) setInSettings(false)
  }

  return (
    <>
      <header>
        <h1>tabreins</h1>
        <p role="status" data-connection={connection.state}>
          {STATUS[connection.state]}
        </p>
        <Button look="icon" icon="conversation" label="New conversation" onPress={startConversation} />
        <Button look="icon" icon="settings" label="Settings" onPress={() => setInSettings(!isInSettings)} />
      </header>
      {!isInSettings && conversations.length > 1 && (
        <Switcher conversations={conversations} shown={shown} onShow={show} />
      )}
      <main>
        <WaitingElsewhere conversations={conversations} shown={shown} onShow={show} />
        {!shown && (
          <div class="banners">
            <Refusal />
          </div>
        )}
        {shown && isHostDown && (
          <div class="banners">
            <Repair connection={connection} />
          </div>
        )}
        {shown && <Conversation key={shown.id} conversation={shown} />}
        {isInSettings && <Settings conversations={conversations} onDone={() => setInSettings(false)} />}
        {!isInSettings && conversations.length === 0 && <Welcome connection={connection} />}
      </main>
    </>
  )
}
