import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import type { ViewedTab } from '../store/viewed-tab.ts'

/** Which tab goes with the next message. */
export type PageChoice = {
  /** The other conversation that has this tab. */
  holderOf(tab: ViewedTab): ConversationView | undefined
  isIncluded(tab: ViewedTab): boolean
  choose(chromeId: number, isWanted: boolean): void
}

export function usePageChoice(chat: ConversationView | undefined): PageChoice {
  const { worker } = useStore()
  const [leftOut, setLeftOut] = useState<number[]>([])
  /** Leave to take a tab holds for that tab and its present holder alone. */
  const [claim, setClaim] = useState<{ chromeId: number; holderId?: string }>()
  const holderOf = ({ chromeId }: { chromeId: number }): ConversationView | undefined =>
    worker.state.value.conversations.find(
      ({ id, state, tabs }) => id !== chat?.id && state !== 'ended' && tabs.some((tab) => tab.chromeId === chromeId),
    )
  return {
    holderOf,
    isIncluded: (tab) => {
      if (!tab.isWeb || leftOut.includes(tab.chromeId)) return false
      const holder = holderOf(tab)
      // An outside agent that looks idle may only be thinking.
      const isInUse = holder !== undefined && (!holder.fromPanel || holder.isInTurn)
      return !isInUse || (claim?.chromeId === tab.chromeId && claim.holderId === holder.id)
    },
    choose: (chromeId, isWanted) => {
      setLeftOut(isWanted ? leftOut.filter((id) => id !== chromeId) : [...leftOut, chromeId])
      setClaim(isWanted ? { chromeId, holderId: holderOf({ chromeId })?.id } : undefined)
    },
  }
}

type Props = { chat?: ConversationView; choice: PageChoice; isWriting: boolean; onChange(): void }

/** The tab that the next message will share, or between messages the one that the last has shared. */
export function PageChip({ chat, choice, isWriting, onChange }: Props): VNode {
  const { command, viewedTab } = useStore()
  const viewed = viewedTab.value
  const shared = chat?.tabs.find(({ thisPage }) => thisPage)
  const next = viewed && choice.isIncluded(viewed) ? viewed : undefined
  const page = isWriting ? (next ?? shared) : (shared ?? next)
  const holder = viewed && choice.holderOf(viewed)
  const isShared = page !== undefined && page.chromeId === shared?.chromeId

  const choose = (chromeId: number, isWanted: boolean): void => {
    choice.choose(chromeId, isWanted)
    onChange()
  }
  const remove = (chromeId: number): void => {
    choose(chromeId, false)
    const held = chat?.tabs.find((tab) => tab.chromeId === chromeId)
    if (chat && held) void command('useTab', { conversationId: chat.id, tabId: held.tabId, action: 'takeBack' })
  }

  return (
    <div class="page-row">
      {page && (
        <div class="chip" data-tone={isShared ? 'good' : undefined}>
          <Icon name="globe" />
          <b>This page</b>
          <span class="one-line" title={page.title}>
            {page.title}
          </span>
          <Button
            look="icon"
            icon="close"
            label="Remove this page"
            hint={isShared ? 'Take the tab back from the agent' : 'Send without this page'}
            onPress={() => remove(page.chromeId)}
          />
        </div>
      )}
      {viewed?.isWeb && !next && (
        <Button
          look="quiet"
          icon="plus"
          label={holder ? 'Take this page' : 'Add this page'}
          hint={viewed.title}
          onPress={() => choose(viewed.chromeId, true)}
        />
      )}
      {holder && !(next && isShared) && (
        <span class="quiet one-line">
          {next ? `Send takes it from ${holder.label}` : `${holder.label} is using it`}
        </span>
      )}
    </div>
  )
}
