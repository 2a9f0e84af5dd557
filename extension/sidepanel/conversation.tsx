import type { VNode } from 'preact'
import type { PanelState } from '../../protocol/panel-link.ts'

export function Conversation({ conversation }: { conversation: PanelState['conversations'][number] }): VNode {
  const { label, color, tabs } = conversation
  return (
    <section class="card conversation" aria-label={label} data-color={color}>
      <h2>{label}</h2>
      {tabs.length === 0 && <p class="quiet">No tabs. This agent can see nothing of yours.</p>}
      <ul>
        {tabs.map((tab) => (
          <li key={tab.tabId} aria-current={tab.selected}>
            <span>{tab.title}</span>
            <span class="quiet">{tab.url}</span>
          </li>
        ))}
      </ul>
    </section>
  )
}
