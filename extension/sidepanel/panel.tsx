import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Connection } from '../../protocol/panel-link.ts'
import { AgentsPage, TestPassed } from './agents/agents-page.tsx'
import { Composer } from './chat/composer.tsx'
import { History } from './chat/history.tsx'
import { ConversationPane } from './conversation/conversation.tsx'
import { Dock } from './conversation/dock.tsx'
import { Heading } from './conversation/heading.tsx'
import { Repair, Welcome } from './first-run.tsx'
import { FlowsPage, RecordingBanner } from './flows/flows-page.tsx'
import { Button } from './parts/button.tsx'
import { Notice } from './parts/notice.tsx'
import { Settings } from './settings/settings.tsx'
import { useStore } from './store/store.ts'

const STATUS: Record<Connection['state'], string> = {
  connecting: 'Connecting…',
  connected: 'Connected',
  missing: 'Not set up',
  lost: 'Disconnected',
}

export function Panel(): VNode {
  const { newConversation, shownId, worker } = useStore()
  const { connection, conversations } = worker.state.value
  const chosen = conversations.find(({ id }) => id === shownId.value)
  const [page, setPage] = useState<'settings' | 'history' | 'agents' | 'flows'>()
  const shown = page ? undefined : chosen
  const isHostDown = connection.state === 'missing' || connection.state === 'lost'
  const isBroken = connection.problems?.settings !== undefined

  const leavePage = (): void => setPage(undefined)
  const toggle = (wanted: typeof page): void => setPage(page === wanted ? undefined : wanted)
  const show = (id: string): void => {
    leavePage()
    shownId.value = id
  }
  const offerToSave = (id: string): void => {
    shownId.value = id
    setPage('flows')
  }
  const startConversation = async (): Promise<void> => {
    if (await newConversation()) leavePage()
  }

  return (
    <>
      <header>
        <h1>tabreins</h1>
        <p role="status" data-connection={isBroken ? 'broken' : connection.state}>
          {isBroken ? 'Settings broken' : STATUS[connection.state]}
        </p>
        <Button look="icon" icon="conversation" label="New conversation" onPress={startConversation} />
        <Button look="icon" icon="flow" label="Flows" onPress={() => toggle('flows')} />
        <Button look="icon" icon="clock" label="History" onPress={() => toggle('history')} />
        <Button look="icon" icon="settings" label="Settings" onPress={() => toggle('settings')} />
      </header>
      {shown && <Heading conversations={conversations} shown={shown} onShow={show} />}
      <main>
        {shown && <ConversationPane key={shown.id} conversation={shown} />}
        {page === 'settings' && <Settings conversations={conversations} onDone={leavePage} />}
        {page === 'history' && <History onShow={show} onDone={leavePage} />}
        {page === 'flows' && <FlowsPage conversations={conversations} chosen={chosen} onDone={leavePage} />}
        {page === 'agents' && <AgentsPage chat={chosen} onDone={leavePage} />}
        {!page && conversations.length === 0 && <Welcome connection={connection} />}
      </main>
      <Dock conversations={conversations} shown={shown} onShow={show}>
        {shown && isHostDown && <Repair connection={connection} />}
        {isBroken && page !== 'settings' && (
          <Notice text={`Agents can do nothing while the settings are broken. ${connection.problems?.settings}`} />
        )}
        {connection.problems?.journal && <Notice text={connection.problems.journal} />}
        <RecordingBanner conversations={conversations} onStopped={offerToSave} />
        <TestPassed />
      </Dock>
      <Composer shown={chosen} isHidden={page !== undefined} onManageAgents={() => setPage('agents')} />
    </>
  )
}
