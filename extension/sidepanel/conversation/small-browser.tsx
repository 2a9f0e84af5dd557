import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { AddressBox } from './address-box.tsx'
import { Overrides } from './overrides.tsx'
import { ProjectRow } from './project-row.tsx'
import { ShareRow } from './share-row.tsx'
import { TabRow } from './tab-row.tsx'

type Action = 'select' | 'close' | 'back' | 'forward' | 'reload' | 'takeBack'
type Tab = ConversationView['tabs'][number]

/** In a panel lower than this, the browser gives its room to the steps until the user unfolds it. */
const ROOMY_PX = 900

/** The last of the tabs that the user viewed, or else the newest. While `isInUse`, the agent's new tabs do not count. */
function useCurrentTab(tabs: Tab[], isInUse: () => boolean): Tab | undefined {
  const viewedId = useStore().viewedTab.value?.chromeId
  const last = useRef<{ viewed?: number; shown?: number }>({}).current
  const find = (wanted: number | undefined): Tab | undefined => tabs.find(({ chromeId }) => chromeId === wanted)
  if (find(viewedId)) last.viewed = viewedId
  const current = find(last.viewed) ?? (isInUse() ? find(last.shown) : undefined) ?? tabs.at(-1)
  last.shown = current?.chromeId
  return current
}

function Fold({
  label,
  tabs,
  isUnfolded,
  onToggle,
}: {
  label: string
  tabs: Tab[]
  isUnfolded: boolean
  onToggle(): void
}): VNode {
  return (
    <div class="fold">
      <button type="button" aria-expanded={isUnfolded} onClick={onToggle}>
        <Icon name="unfold" />
        {label}
      </button>
      {!isUnfolded && <span class="one-line">{tabs.map(({ title }) => title).join(' · ')}</span>}
    </div>
  )
}

/** With `canFold`, all of it folds. Otherwise the list of tabs does, down to the current one. */
export function SmallBrowser({ conversation, canFold }: { conversation: ConversationView; canFold: boolean }): VNode {
  const { command } = useStore()
  const [isUnfolded, setUnfolded] = useState(innerHeight >= ROOMY_PX)
  const { id: conversationId, tabs } = conversation
  const box = useRef<HTMLElement>(null)
  const current = useCurrentTab(tabs, () => box.current?.matches(':hover, :has(.address:focus)') === true)

  // An address entered straight after New tab is meant for that tab, though it may not be listed yet.
  const opening = useRef<Promise<{ tabId: string } | undefined> | undefined>(undefined)
  const newTab = (): Promise<{ tabId: string } | undefined> => {
    opening.current = command('newTab', { conversationId })
    return opening.current
  }
  const seenTabId = useRef(current?.tabId)
  const isTyping = box.current?.matches(':has(.address:focus)') === true
  if (seenTabId.current !== current?.tabId && !isTyping) opening.current = undefined
  if (!isTyping) seenTabId.current = current?.tabId

  const goTo = async (address: string, typedFor: string | undefined): Promise<boolean> => {
    const tabId = (await opening.current)?.tabId ?? typedFor ?? (await newTab())?.tabId
    return tabId !== undefined && (await command('goTo', { conversationId, tabId, address })) !== undefined
  }
  const act = (action: Action, tabId = current?.tabId): void => {
    if (tabId) void command('useTab', { conversationId, tabId, action })
  }
  const fold = { isUnfolded, onToggle: () => setUnfolded(!isUnfolded) }
  const others = tabs.filter((tab) => tab !== current)

  return (
    <section ref={box} class="browser" aria-label="Browser">
      {canFold && <Fold label="Tabs and project" tabs={tabs} {...fold} />}
      <div hidden={canFold && !isUnfolded}>
        <ShareRow conversation={conversation} />
        <div class="toolbar">
          <Button look="icon" icon="back" label="Back" isOff={!current} onPress={() => act('back')} />
          <Button look="icon" icon="forward" label="Forward" isOff={!current} onPress={() => act('forward')} />
          <Button look="icon" icon="reload" label="Reload" isOff={!current} onPress={() => act('reload')} />
          <AddressBox tabId={current?.tabId} url={current?.url ?? ''} onGo={goTo} />
          <Button look="icon" icon="plus" label="New tab" onPress={newTab} />
        </div>
        {tabs.length === 0 ? (
          <p class="quiet no-tabs">No tabs yet.</p>
        ) : (
          <ul class="tabs" aria-label="Tabs">
            {tabs.map((tab) => (
              <TabRow
                key={tab.tabId}
                tab={tab}
                isCurrent={tab === current}
                isFolded={!isUnfolded}
                onUse={(action) => act(action, tab.tabId)}
              />
            ))}
          </ul>
        )}
        {!canFold && others.length > 0 && <Fold label={`${tabs.length} tabs`} tabs={others} {...fold} />}
        {conversation.fromPanel && <ProjectRow conversation={conversation} />}
      </div>
      <Overrides tabs={tabs} />
    </section>
  )
}
