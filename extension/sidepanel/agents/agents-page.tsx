import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AgentChoice } from '../../../protocol/agent-setup.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { PROVIDERS } from '../../../protocol/providers.ts'
import { Button } from '../parts/button.tsx'
import { CopyLine } from '../parts/copy-line.tsx'
import { Icon } from '../parts/icon.tsx'
import { Page } from '../parts/page.tsx'
import { StoredRow } from '../parts/stored-row.tsx'
import { useStore } from '../store/store.ts'
import { AgentSetup } from './agent-setup.tsx'

const PROGRAM_EXAMPLE = 'tabreins config set agents.my-agent command=my-agent args=--acp'

function describe({ model }: AgentChoice): string {
  if (!model) return 'A program, set in the settings file'
  return [
    model.model,
    model.address ? new URL(model.address).host : PROVIDERS[model.provider].label,
    model.hasKey && 'has a key',
  ]
    .filter(Boolean)
    .join(' · ')
}

/** Stays until the user sends a message, or hides it. */
export function TestPassed(): VNode | null {
  const { all, justTested } = useStore().agents
  const agent = all.find(({ id }) => id === justTested.value)
  if (!agent) return null
  const hide = (): void => {
    justTested.value = undefined
  }
  return (
    <div class="banner" data-tone="good">
      <Icon name="check" />
      <p>{agent.label} passed its test, and is ready.</p>
      <Button look="icon" icon="close" label="Hide message" onPress={hide} />
    </div>
  )
}

export function AgentsPage({ chat, onDone }: { chat?: ConversationView; onDone(): void }): VNode {
  const { agents, command } = useStore()
  const [editedId, setEditedId] = useState<string>()
  const configured = agents.all.filter(({ isDetected }) => !isDetected)
  const edited = configured.find(({ id }) => id === editedId)
  const remove = async (agentId: string): Promise<void> => {
    await command('removeAgent', { agentId })
    await agents.reread()
  }
  // With no Done here, a key that has been pasted is either saved or cancelled.
  if (edited) {
    return (
      <div class="page spaced">
        <AgentSetup key={edited.id} edited={edited} onDone={() => setEditedId(undefined)} />
      </div>
    )
  }
  return (
    <Page title="Agents" onDone={onDone}>
      {configured.length > 0 && (
        <ul class="card history" aria-label="Your agents">
          {configured.map((agent) => (
            <StoredRow
              key={agent.id}
              title={agent.label}
              about={describe(agent)}
              removal={{
                label: `Remove ${agent.label}`,
                warning: 'Its key goes too. Its chats stay.',
                confirm: 'Remove for good',
              }}
              onRemove={() => remove(agent.id)}
            >
              {agent.model && (
                <Button look="icon" icon="rename" label={`Edit ${agent.label}`} onPress={() => setEditedId(agent.id)} />
              )}
            </StoredRow>
          ))}
        </ul>
      )}
      <AgentSetup chat={chat} onDone={onDone} />
      <div class="field">
        <p class="quiet">Any other program that speaks ACP is added from a terminal:</p>
        <CopyLine line={PROGRAM_EXAMPLE} what="the example" />
      </div>
    </Page>
  )
}
