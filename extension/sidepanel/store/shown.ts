import { type ReadonlySignal, type Signal, signal } from '@preact/signals'
import type { ViewedTab } from './viewed-tab.ts'
import type { WorkerLink } from './worker-link.ts'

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
    else if (isGone || isSucceeded) shownId.value = newest?.id
    lastOwnership = ownership
    known = conversations.map(({ id }) => id)
  }
  panelState.subscribe(choose)
  viewedTab.subscribe(choose)
  return shownId
}
