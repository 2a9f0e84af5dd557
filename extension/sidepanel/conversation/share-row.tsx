import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useCell } from '../store/cell.ts'
import { shareViewedTab } from '../store/shown.ts'
import { viewedTab } from '../store/viewed-tab.ts'

/** Names the viewed tab, so that the user knows what they hand over. */
export function ShareRow({ conversation }: { conversation?: ConversationView }): VNode {
  const viewed = useCell(viewedTab)
  return (
    <div class="share-row">
      <Button icon="share" label="Share this tab" onPress={() => shareViewedTab(conversation)} />
      <span class="quiet one-line">{viewed?.title}</span>
    </div>
  )
}
