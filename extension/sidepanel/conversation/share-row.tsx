import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { findViewedTab } from '../store/viewed-tab.ts'

/** Names the viewed tab, so that the user knows what they hand over. Without a live conversation it starts one. */
export function ShareRow({ conversation }: { conversation?: ConversationView }): VNode {
  const { command, newConversation, refuse, viewedTab } = useStore()
  const viewed = viewedTab.value
  const share = async (): Promise<void> => {
    const tab = await findViewedTab(viewedTab.value)
    if (!tab) return refuse('There is no tab to share. Open a page first.')
    if (!tab.isWeb) return refuse('Only web pages can be shared. Chrome keeps extensions out of this one.')
    const conversationId = conversation && conversation.state !== 'ended' ? conversation.id : await newConversation()
    if (conversationId) await command('share', { conversationId, chromeId: tab.chromeId })
  }
  return (
    <div class="share-row">
      <Button look={conversation ? 'quiet' : 'plain'} icon="share" label="Share this tab" onPress={share} />
      <span class="quiet one-line">{viewed?.title}</span>
    </div>
  )
}
