import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { FlowListing } from '../../../protocol/flows/panel.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Notice } from '../parts/notice.tsx'
import { useStore } from '../store/store.ts'
import { StepList } from './step-list.tsx'

type Props = { flow: FlowListing; onStarted(): void }

/** The run has a conversation of its own, whose timeline shows each step and how it ended. */
function RunForm({ flow, onStarted }: Props): VNode {
  const { command, newConversation, refuse } = useStore()
  const { project, path, name, steps } = flow
  const [inputs, setInputs] = useState(
    Object.fromEntries(flow.inputs.map((input) => [input.name, input.default ?? ''])),
  )
  const run = async (): Promise<void> => {
    const missing = flow.inputs.find((input) => input.default === undefined && !inputs[input.name])
    const conversationId = missing ? refuse(`Fill in ${missing.name} first.`) : await newConversation()
    if (!conversationId) return
    await command('rename', { conversationId, label: name || path })
    onStarted()
    const error = (await command('runFlow', { conversationId, flow: { project, path }, inputs }))?.error
    if (error && error.code !== 'CANCELLED') refuse(`The flow stopped. ${error.message}`)
  }
  return (
    <div class="field">
      <StepList steps={steps} />
      {flow.inputs.map(({ name: input, secret }) => (
        <label key={input} class="field">
          <span class="sentence">{input.replaceAll('_', ' ')}</span>
          <input
            {...(secret ? { type: 'password' } : { type: 'text' })}
            autocomplete="off"
            value={inputs[input]}
            onInput={({ currentTarget: { value } }) => setInputs((now) => ({ ...now, [input]: value }))}
          />
        </label>
      ))}
      <Button look="primary" icon="play" label="Run" onPress={run} />
    </div>
  )
}

export function FlowRow({ isOpen, onToggle, ...props }: Props & { isOpen: boolean; onToggle(): void }): VNode {
  const { name, path, project, steps, problem } = props.flow
  return (
    <li>
      <div class="fold">
        <button type="button" aria-expanded={isOpen} title={project ? `${project}/${path}` : path} onClick={onToggle}>
          <Icon name="unfold" />
          <span class="one-line">{name || path}</span>
        </button>
        <span>{problem ? 'broken' : `${steps.length} ${steps.length === 1 ? 'step' : 'steps'}`}</span>
      </div>
      {isOpen && (problem ? <Notice text={problem} /> : <RunForm {...props} />)}
    </li>
  )
}
