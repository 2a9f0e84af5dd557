import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { Chip } from './chip.tsx'
import type { PageChoice } from './page-choice.ts'

type Props = { chat?: ConversationView; draftId: string; choice: PageChoice; onChange(): void }

/** The tab that the chat has as "this page", and what the next message will share besides. Typing changes neither. */
export function PageChips({ chat, draftId, choice, onChange }: Props): VNode {
  const { command, viewedTab } = useStore()
  const viewed = viewedTab.value
  const next = viewed && choice.isIncluded(viewed) ? viewed : undefined
  const heldAs = (chromeId: number | undefined): ConversationView['tabs'][number] | undefined =>
    chat?.tabs.find((tab) => tab.chromeId === chromeId)
  const shared = heldAs(next?.chromeId) ?? chat?.tabs.find(({ thisPage }) => thisPage)
  const unshared = next && !heldAs(next.chromeId) ? next : undefined
  const isFurther = unshared !== undefined && (chat?.tabs.length ?? 0) > 0
  const [holder, block] = viewed ? [choice.holderOf(viewed), choice.blockOn(viewed)] : []
  const selection = next && choice.selectionIn(next)

  const choose = (chromeId: number, isWanted: boolean): void => {
    choice.choose(chromeId, isWanted)
    onChange()
  }
  const takeBack = ({ chromeId, tabId }: ConversationView['tabs'][number]): void => {
    choose(chromeId, false)
    if (chat) void command('useTab', { conversationId: chat.id, tabId, action: 'takeBack' })
  }
  const removeSelection = (): void => {
    choice.dropSelection(draftId)
    onChange()
  }

  return (
    <>
      {shared && (
        <Chip
          icon="globe"
          kind={unshared || block ? 'Shared' : 'This page'}
          text={shared.title || shared.url}
          tone="good"
          remove={{
            label: unshared || block ? 'Take that tab back' : 'Remove this page',
            hint: 'Take the tab back from the agent',
            onPress: () => takeBack(shared),
          }}
        />
      )}
      {unshared && (
        <Chip
          icon="globe"
          kind={isFurther ? 'Send also shares' : 'This page'}
          text={unshared.title}
          tone={isFurther ? 'attention' : undefined}
          remove={{
            label: 'Remove this page',
            hint: 'Send without this page',
            onPress: () => choose(unshared.chromeId, false),
          }}
        />
      )}
      {block && <Chip icon="shield" kind="This page is left out" text={block} />}
      {viewed?.isWeb && !next && !block && (
        <Button
          look="quiet"
          icon="plus"
          label={holder ? 'Take this page' : 'Add this page'}
          hint={viewed.title}
          onPress={() => choose(viewed.chromeId, true)}
        />
      )}
      {holder && !block && (
        <span class="quiet one-line">
          {next ? `Send takes it from ${holder.label}` : `${holder.label} is using it`}
        </span>
      )}
      {selection && (
        <Chip
          icon="quote"
          kind="Selection"
          text={selection}
          remove={{ label: 'Remove the selection', onPress: removeSelection }}
        />
      )}
    </>
  )
}
