import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { messageOf } from '../../../protocol/errors.ts'
import { Button } from '../parts/button.tsx'
import { CopyLine } from '../parts/copy-line.tsx'
import { Notice } from '../parts/notice.tsx'
import { Segments } from '../parts/segments.tsx'
import { useStore } from '../store/store.ts'
import { focusComposer } from './composer.tsx'

const KINDS = { model: 'A model', acp: 'An ACP agent' }
const EXAMPLES: Record<string, object> = {
  model: { baseUrl: 'http://localhost:1234/v1', model: 'MODEL' },
  acp: { command: 'opencode', args: ['acp'] },
}

function Ollama({ onAdded }: { onAdded(agentId: string): void }): VNode {
  const { worker } = useStore()
  const [found, setFound] = useState<{ models?: string[]; failure?: string; isLooking?: true }>({})
  const fail = (error: unknown): void => setFound({ failure: messageOf(error) })
  const look = (): void => {
    setFound({ isLooking: true })
    worker.peer.value.request('findOllama', null).then((models) => setFound({ models }), fail)
  }
  const add = (model: string): Promise<void> =>
    worker.peer.value.request('addOllama', { model }).then(({ agentId }) => onAdded(agentId), fail)
  return (
    <>
      <Button icon={found.isLooking ? 'spinner' : 'eye'} label="Look for Ollama" onPress={look} />
      {found.failure && <Notice text={found.failure} />}
      {found.models?.length === 0 && (
        <Notice text="Ollama has no model yet. Get one with `ollama pull`, and look again." />
      )}
      {found.models && found.models.length > 0 && (
        <ul class="entries" aria-label="Ollama's models">
          {found.models.map((model) => (
            <li key={model}>
              <span>{model}</span>
              <Button look="quiet" label="Use" name={`Use ${model}`} onPress={() => add(model)} />
            </li>
          ))}
        </ul>
      )}
    </>
  )
}

/** How to get an agent that answers in the panel. */
export function AgentSetup({ onChosen = focusComposer }: { onChosen?(): void }): VNode {
  const { agents } = useStore()
  const [kind, setKind] = useState('model')
  const detected = agents.all.filter(({ isDetected }) => isDetected)
  const choose = async (agentId: string): Promise<void> => {
    agents.pick(agentId)
    await agents.reread()
    onChosen()
  }
  return (
    <section class="card">
      <h2>Add an agent to chat here</h2>
      <p class="quiet">Use a model on this computer, a hosted one, or a coding agent that you already have.</p>
      {detected.map(({ id, label }) => (
        <Button key={id} label={`Use ${label}`} onPress={() => choose(id)} />
      ))}
      <Ollama onAdded={choose} />
      <p class="quiet">Or add one to the settings from a terminal:</p>
      <Segments name="Kind of agent" options={KINDS} value={kind} onChoose={setKind} />
      <CopyLine
        key={kind}
        line={`tabreins config set agents.mine '${JSON.stringify(EXAMPLES[kind])}'`}
        what="the example"
      />
    </section>
  )
}
