import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AgentChoice } from '../../../protocol/agent-setup.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { PROVIDERS, type Provider, providerSchema } from '../../../protocol/providers.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { ModelForm } from './model-form.tsx'

type Props = {
  /** It gets the agent that is added. */
  chat?: ConversationView
  edited?: AgentChoice
  onDone(): void
}

/** How to get an agent that answers in the panel, or change one. */
export function AgentSetup({ chat, edited, onDone }: Props): VNode {
  const { agents } = useStore()
  const [provider, setProvider] = useState<Provider | undefined>(edited?.model?.provider)
  const detected = agents.all.filter(({ isDetected }) => isDetected)
  const finish = async (agentId: string, isTested: boolean): Promise<void> => {
    if (!edited) agents.pick(agentId, chat)
    agents.justTested.value = isTested ? agentId : undefined
    await agents.reread()
    onDone()
  }
  if (provider) {
    return (
      <section class="card">
        <div class="card-title">
          <h2>{edited ? `Change ${edited.label}` : PROVIDERS[provider].label}</h2>
          <Button look="quiet" label="Cancel" onPress={() => (edited ? onDone() : setProvider(undefined))} />
        </div>
        <ModelForm provider={provider} edited={edited} onSaved={finish} />
      </section>
    )
  }
  return (
    <section class="card">
      <h2>Add an agent to chat here</h2>
      <p class="quiet">Pick where its model runs.</p>
      <div class="providers">
        {providerSchema.options.map((one) => (
          <Button key={one} label={PROVIDERS[one].label} onPress={() => setProvider(one)} />
        ))}
      </div>
      {detected.length > 0 && <p class="quiet">Or use a coding agent that you have installed.</p>}
      {detected.length > 0 && (
        <div class="providers">
          {detected.map(({ id, label }) => (
            <Button key={id} label={`Use ${label}`} onPress={() => finish(id, false)} />
          ))}
        </div>
      )}
    </section>
  )
}
