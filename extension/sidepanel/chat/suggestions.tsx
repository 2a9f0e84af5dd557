import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { draftIdOf } from '../store/drafts.ts'
import { useStore } from '../store/store.ts'
import { focusComposer } from './composer.tsx'

const SUGGESTIONS = [
  'Summarise this page in five points',
  'Put the main list on this page into a table',
  'Check this page for errors and failed requests',
]

/** Each goes into the message box, where the user sees what it would share before they send it. */
export function Suggestions({ chat }: { chat?: ConversationView }): VNode {
  const { drafts } = useStore()
  const write = (suggestion: string): void => {
    const id = draftIdOf(chat)
    const { text } = drafts.of(id)
    const own = SUGGESTIONS.includes(text) ? '' : text.trim()
    drafts.change(id, { text: own ? `${own}\n${suggestion}` : suggestion })
    focusComposer()
  }
  return (
    <ul class="suggestions" aria-label="Things to try">
      {SUGGESTIONS.map((suggestion) => (
        <li key={suggestion}>
          <button type="button" onClick={() => write(suggestion)}>
            {suggestion}
          </button>
        </li>
      ))}
    </ul>
  )
}
