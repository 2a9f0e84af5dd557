import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'

/** What makes a tab behave unlike the real site. It stays in sight also when the tabs are folded away. */
export function Overrides({ tabs }: Pick<ConversationView, 'tabs'>): VNode | null {
  const changed = tabs.filter(({ overrides = [] }) => overrides.length > 0)
  if (changed.length === 0) return null
  return (
    <ul class="overrides" aria-label="Overrides" title="Set by the agent. They end when you take the tab back">
      {changed.map(({ tabId, title, url, overrides = [] }) => (
        <li key={tabId}>
          <span class="quiet one-line">{tabs.length > 1 ? `In ${title || url}` : 'In force'}</span>
          {overrides.map((text) => (
            <span key={text} class="mark one-line" data-tone="attention">
              {text}
            </span>
          ))}
        </li>
      ))}
    </ul>
  )
}
