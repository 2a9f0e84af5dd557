import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { hasWords } from '../../../protocol/text.ts'

type Props = { models: string[]; current?: string; isOff: boolean; onPick(model: string): void }

/** The box narrows the list, and takes the name of a model that is not on it. */
export function ModelList({ models, current, isOff, onPick }: Props): VNode {
  const [typed, setTyped] = useState('')
  const name = typed.trim()
  const listed = [...new Set([current ?? [], models].flat())].filter((model) => hasWords(model, name))
  const offered = name && !listed.includes(name) ? [...listed, name] : listed
  const pick = (model: string | undefined): unknown => !isOff && model && onPick(model)
  return (
    <div class="field">
      <label class="field">
        <span>Model</span>
        <input
          type="text"
          placeholder={models.length > 0 ? 'Search, or type a name' : 'Its name on the server'}
          spellcheck={false}
          autocomplete="off"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) =>
            event.key === 'Enter' && !event.isComposing && name && pick(listed.length === 1 ? listed[0] : name)
          }
        />
      </label>
      {offered.length > 0 && (
        <ul class="entries models" aria-label="Models">
          {offered.map((model) => (
            <li key={model}>
              <button type="button" aria-disabled={isOff} onClick={() => pick(model)}>
                <b>{model === current ? 'Keep' : 'Use'}</b> <span class="one-line">{model}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
