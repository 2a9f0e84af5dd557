import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Words } from '../parts/notice.tsx'
import { useStore } from '../store/store.ts'
import { StepList } from './step-list.tsx'

type Draft = { steps: string[]; values: { name: string; value: string }[] }

/** Saves the steps of the conversation on show. */
export function SaveFlow({ conversation, onSaved }: { conversation: ConversationView; onSaved(): void }): VNode | null {
  const { command } = useStore()
  const { id: conversationId, label, state, isRecording } = conversation
  const [draft, setDraft] = useState<Draft>()
  const [name, setName] = useState('')
  const [asked, setAsked] = useState<string[]>([])
  const [saved, setSaved] = useState<{ file: string; notes: string[] }>()
  useLayoutEffect(
    () => void command('draftFlow', { conversationId }).then(setDraft),
    [conversationId, state, isRecording],
  )
  if (!draft?.steps.length || isRecording) return null

  const save = async (): Promise<void> => {
    const inputs = Object.fromEntries(
      draft.values.flatMap((one) => (asked.includes(one.name) ? [[one.name, one.value]] : [])),
    )
    setSaved(await command('saveFlow', { conversationId, name, inputs }))
    onSaved()
  }
  const toggle = (input: string): void =>
    setAsked(asked.includes(input) ? asked.filter((one) => one !== input) : [...asked, input])
  return (
    <section class="card" aria-label="Save as a flow">
      <h3 class="one-line">Save “{label}”</h3>
      <StepList steps={draft.steps} />
      {draft.values.length > 0 && (
        <div class="field">
          <h4>Ask for these at each run</h4>
          {draft.values.map(({ name: input, value }) => (
            <label key={input} class="input-choice">
              <input type="checkbox" checked={asked.includes(input)} onChange={() => toggle(input)} />
              <span class="one-line">
                {input} <span class="quiet">{value}</span>
              </span>
            </label>
          ))}
        </div>
      )}
      <div class="add-entry">
        <input
          type="text"
          aria-label="Flow's name"
          placeholder="Name, such as Refund an order"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && save()}
        />
        <Button label="Save flow" onPress={save} />
      </div>
      {saved && (
        <p class="quiet saved-flow" role="status">
          <Words text={[`Saved to ${saved.file}.`, ...saved.notes].join(' ')} />
        </p>
      )}
    </section>
  )
}
