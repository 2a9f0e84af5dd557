import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Cell } from './cell.ts'
import { command, refusal } from './commands.ts'
import { findViewedTab, viewedTab } from './viewed-tab.ts'
import { panelState } from './worker-link.ts'

/** The ID of the conversation on show. */
export const shownId = new Cell<string | undefined>(undefined)

/** The viewed tab's owner is shown when it becomes that, so the user can still pick another. */
export function followShownConversation(): void {
  let lastOwnership = ''
  let known: string[] = []
  const choose = (): void => {
    const { conversations } = panelState.value
    const viewedId = viewedTab.value?.chromeId
    const owner = conversations.find(({ tabs }) => tabs.some(({ chromeId }) => chromeId === viewedId))
    const ownership = `${viewedId} ${owner?.id}`
    const shown = conversations.find(({ id }) => id === shownId.value)
    const newest = conversations.findLast(({ state }) => state !== 'ended') ?? conversations.at(-1)
    const isGone = !shown && (shownId.value === undefined || known.includes(shownId.value))
    const isSucceeded = shown?.state === 'ended' && newest && !known.includes(newest.id)

    if (owner && ownership !== lastOwnership) shownId.set(owner.id)
    else if (isGone || isSucceeded) shownId.set(newest?.id)
    lastOwnership = ownership
    known = conversations.map(({ id }) => id)
  }
  panelState.listen(choose)
  viewedTab.listen(choose)
  shownId.listen(() => refusal.set(undefined))
}

export async function newConversation(): Promise<string | undefined> {
  const made = await command('newConversation', null)
  if (made) shownId.set(made.conversationId)
  return made?.conversationId
}

/** Hands the viewed tab to the conversation, or to a new one if that cannot take it. */
export async function shareViewedTab(conversation: ConversationView | undefined): Promise<void> {
  const tab = await findViewedTab()
  if (!tab) return refusal.set('There is no tab to share. Open a page first.')
  if (!tab.isWeb) return refusal.set('Only web pages can be shared. Chrome keeps extensions out of this one.')
  const conversationId = conversation && conversation.state !== 'ended' ? conversation.id : await newConversation()
  if (conversationId) await command('share', { conversationId, chromeId: tab.chromeId })
}
