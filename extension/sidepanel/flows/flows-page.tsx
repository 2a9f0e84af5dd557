import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { FlowListing } from '../../../protocol/flows/panel.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Page } from '../parts/page.tsx'
import { useStore } from '../store/store.ts'
import { FlowRow } from './run-flow.tsx'
import { SaveFlow } from './save-flow.tsx'

type Props = { conversations: ConversationView[]; chosen: ConversationView | undefined; onDone(): void }

/** The list is read anew when an agent joins, and the form that the user is filling in must stay. */
function keyOf({ project, path }: FlowListing): string {
  return `${project} ${path}`
}

export function FlowsPage({ conversations, chosen, onDone }: Props): VNode {
  const { command, newConversation, viewedTab, worker } = useStore()
  const [flows, setFlows] = useState<FlowListing[]>()
  const [opened, setOpened] = useState<string>()
  const projects = conversations.flatMap(({ project }) => project ?? [])
  const load = (): void => void command('listFlows', { projects }).then(setFlows)
  useLayoutEffect(load, [worker.hasHost.value, projects.join()])

  const record = async (): Promise<void> => {
    const chromeId = viewedTab.value?.isWeb ? viewedTab.value.chromeId : undefined
    const conversationId = await newConversation()
    if (!conversationId) return
    const isReady =
      chromeId === undefined
        ? await command('newTab', { conversationId })
        : await command('share', { conversationId, chromeId })
    if (isReady && (await command('record', { conversationId, isOn: true })) !== undefined) onDone()
  }
  return (
    <Page title="Flows" onDone={onDone}>
      {chosen && <SaveFlow key={chosen.id} conversation={chosen} onSaved={load} />}
      <section class="card">
        <h3>Your flows</h3>
        <p class="quiet">A flow does a chore again, with no agent. It stops when the page is not as it expects.</p>
        {flows?.length === 0 && <p>None yet. Record one, or save what an agent has done.</p>}
        {Boolean(flows?.length) && (
          <ul class="flows" aria-label="Flows">
            {flows?.map((flow) => (
              <FlowRow
                key={keyOf(flow)}
                flow={flow}
                isOpen={keyOf(flow) === opened}
                onToggle={() => setOpened(keyOf(flow) === opened ? undefined : keyOf(flow))}
                onStarted={onDone}
              />
            ))}
          </ul>
        )}
        <Button
          icon="ring"
          label="Record in this tab"
          hint="Do the chore by hand. No password is kept"
          isOff={conversations.some(({ isRecording }) => isRecording)}
          onPress={record}
        />
      </section>
    </Page>
  )
}

/** It stays in sight whatever the panel shows. */
export function RecordingBanner({
  conversations,
  onStopped,
}: {
  conversations: ConversationView[]
  onStopped(id: string): void
}): VNode | null {
  const { command } = useStore()
  const conversationId = conversations.find(({ isRecording }) => isRecording)?.id
  if (!conversationId) return null
  const stop = async (): Promise<void> => {
    if ((await command('record', { conversationId, isOn: false })) !== undefined) onStopped(conversationId)
  }
  return (
    <div class="banner" data-tone="trouble">
      <p>Recording what you do. No password is kept.</p>
      <Button look="primary" icon="stop" label="Stop recording" onPress={stop} />
    </div>
  )
}
