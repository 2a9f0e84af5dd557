import { type ReadonlySignal, type Signal, signal } from '@preact/signals'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import type { ViewedTab } from './viewed-tab.ts'
import type { WorkerLink } from './worker-link.ts'

/** An agent is listed as soon as it connects, so the newest may never have used the browser. */
function busiest(conversations: ConversationView[]): ConversationView | undefined {
  return (
    conversations.findLast(({ state }) => state === 'waiting' || state === 'working') ??
    conversations.findLast(({ state, tabs, fromPanel }) => state !== 'ended' && (fromPanel || tabs.length > 0))
  )
}

/** The ID of the conversation on show. A viewed tab's owner is shown once, so the user can still pick another. */
export function followShownConversation(
  { state: panelState }: WorkerLink,
  viewedTab: ReadonlySignal<ViewedTab | undefined>,
): Signal<string | undefined> {
  const shownId = signal<string>()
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

    if (owner && ownership !== lastOwnership) shownId.value = owner.id
    else if (isGone) shownId.value = (busiest(conversations) ?? newest)?.id
    else if (isSucceeded) shownId.value = newest.id
    lastOwnership = ownership
    known = conversations.map(({ id }) => id)
  }
  panelState.subscribe(choose)
  viewedTab.subscribe(choose)
  return shownId
}
