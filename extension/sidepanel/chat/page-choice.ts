import { useLayoutEffect, useState } from 'preact/hooks'
import { type ConversationView, QUOTE_KEY, quoteSchema } from '../../../protocol/panel-link.ts'
import { useStore } from '../store/store.ts'
import type { ViewedTab } from '../store/viewed-tab.ts'

/** What the next message takes along from the tab that the user is viewing. */
export type PageChoice = {
  /** The other conversation that has this tab. */
  holderOf(tab: ViewedTab): ConversationView | undefined
  isIncluded(tab: ViewedTab): boolean
  /** Why agents may see nothing of this tab. */
  blockOn(tab: ViewedTab): string | undefined
  selectionIn(tab: ViewedTab): string | undefined
  choose(chromeId: number, isWanted: boolean): void
  /** For a selection that has been sent or removed. */
  dropSelection(draftId: string): void
}

type Preview = { chromeId: number; url: string; blockedBy?: string; selection?: string }

/** Nothing tells us when a selection changes, so this looks each time that the user turns to the panel. */
function usePreview(conversationId: string | undefined): Preview | undefined {
  const { viewedTab, worker } = useStore()
  const { chromeId, url = '' } = viewedTab.value ?? {}
  const [preview, setPreview] = useState<Preview>()
  const hasHost = worker.hasHost.value
  useLayoutEffect(() => {
    if (chromeId === undefined || !hasHost) return undefined
    const stop = new AbortController()
    const look = async (): Promise<void> => {
      const seen = await worker.peer.value.request('previewPage', { chromeId, conversationId }).catch(() => ({}))
      if (!stop.signal.aborted) setPreview({ chromeId, url, ...seen })
    }
    void look()
    for (const type of ['focus', 'focusin']) addEventListener(type, look, { signal: stop.signal })
    document.documentElement.addEventListener('pointerenter', look, { signal: stop.signal })
    stop.signal.addEventListener('abort', worker.settingsChanged.listen(look))
    return () => stop.abort()
  }, [chromeId, url, conversationId, hasHost])
  return preview
}

/** Takes text that the user has sent from a page's context menu, also if that is what has opened the panel. */
export function useQuotes(draftId: string, onQuote: () => void): void {
  const { drafts, viewedTab, worker } = useStore()
  // Until the worker has answered, it is not known whose draft will be shown.
  const viewedId = worker.state.value.connection.state === 'connecting' ? undefined : viewedTab.value?.chromeId
  useLayoutEffect(() => {
    let isCurrent = true
    const take = async (): Promise<void> => {
      const quote = quoteSchema.safeParse((await chrome.storage.session.get(QUOTE_KEY))[QUOTE_KEY]).data
      // The panel of another window is viewing another tab.
      if (!isCurrent || !quote || quote.chromeId !== viewedId) return
      void chrome.storage.session.remove(QUOTE_KEY)
      drafts.change(draftId, { quote, leftOut: drafts.of(draftId).leftOut.filter((id) => id !== viewedId) })
      onQuote()
    }
    const onChanged = (changes: object): unknown => QUOTE_KEY in changes && take()
    void take()
    chrome.storage.session.onChanged.addListener(onChanged)
    return () => {
      isCurrent = false
      chrome.storage.session.onChanged.removeListener(onChanged)
    }
  }, [draftId, viewedId])
}

export function usePageChoice(chat: ConversationView | undefined, draftId: string): PageChoice {
  const { drafts, worker } = useStore()
  const { leftOut, quote, usedSelection } = drafts.of(draftId)
  const preview = usePreview(chat?.id)
  /** Leave to take a tab holds for that tab and its present holder alone. */
  const [claim, setClaim] = useState<{ chromeId: number; holderId?: string }>()
  const previewOf = ({ chromeId, url }: ViewedTab): Preview | undefined =>
    preview?.chromeId === chromeId && preview.url === url ? preview : undefined
  const holderOf = ({ chromeId }: { chromeId: number }): ConversationView | undefined =>
    worker.state.value.conversations.find(
      ({ id, state, tabs }) => id !== chat?.id && state !== 'ended' && tabs.some((tab) => tab.chromeId === chromeId),
    )
  return {
    holderOf,
    blockOn: (tab) => previewOf(tab)?.blockedBy,
    isIncluded: (tab) => {
      if (!tab.isWeb || leftOut.includes(tab.chromeId) || previewOf(tab)?.blockedBy) return false
      const holder = holderOf(tab)
      // An outside agent that looks idle may only be thinking.
      const isInUse = holder !== undefined && (!holder.fromPanel || holder.isInTurn)
      return !isInUse || (claim?.chromeId === tab.chromeId && claim.holderId === holder.id)
    },
    selectionIn: (tab) => {
      if (quote?.chromeId === tab.chromeId && quote.url === tab.url) return quote.text
      const selection = previewOf(tab)?.selection
      return selection === usedSelection ? undefined : selection
    },
    choose: (chromeId, isWanted) => {
      drafts.change(draftId, { leftOut: isWanted ? leftOut.filter((id) => id !== chromeId) : [...leftOut, chromeId] })
      setClaim(isWanted ? { chromeId, holderId: holderOf({ chromeId })?.id } : undefined)
    },
    dropSelection: (id) => drafts.change(id, { quote: undefined, usedSelection: preview?.selection }),
  }
}
