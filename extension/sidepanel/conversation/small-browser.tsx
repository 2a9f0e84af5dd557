import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { AddressBox } from './address-box.tsx'
import { ProjectRow } from './project-row.tsx'
import { ShareRow } from './share-row.tsx'
import { TabRow } from './tab-row.tsx'

type Action = 'select' | 'close' | 'back' | 'forward' | 'reload' | 'takeBack'

/** In a panel lower than this, the browser gives its room to the messages until the user unfolds it. */
const ROOMY_PX = 900

export function SmallBrowser({ conversation, canFold }: { conversation: ConversationView; canFold: boolean }): VNode {
  const { command, viewedTab } = useStore()
  const [isUnfolded, setUnfolded] = useState(innerHeight >= ROOMY_PX)
  const { id: conversationId, tabs } = conversation
  const viewedId = viewedTab.value?.chromeId
  const lastViewedId = useRef<number | undefined>(undefined)
  if (tabs.some(({ chromeId }) => chromeId === viewedId)) lastViewedId.current = viewedId
  const current = tabs.find(({ chromeId }) => chromeId === lastViewedId.current) ?? tabs.at(-1)

  // An address entered straight after New tab is meant for that tab, though it may not be listed yet.
  const opening = useRef<Promise<{ tabId: string } | undefined> | undefined>(undefined)
  const newTab = (): Promise<{ tabId: string } | undefined> => {
    opening.current = command('newTab', { conversationId })
    return opening.current
  }
  const seenTabId = useRef(current?.tabId)
  if (seenTabId.current !== current?.tabId) opening.current = undefined
  seenTabId.current = current?.tabId

  const goTo = async (address: string): Promise<boolean> => {
    const tab = (await opening.current) ?? current ?? (await newTab())
    return tab !== undefined && (await command('goTo', { conversationId, tabId: tab.tabId, address })) !== undefined
  }
  const act = (action: Action, tabId = current?.tabId): void => {
    if (tabId) void command('useTab', { conversationId, tabId, action })
  }

  return (
    <section class="browser" aria-label="Browser">
      {canFold && (
        <div class="fold">
          <button type="button" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
            <Icon name="unfold" />
            Tabs and project
          </button>
          {!isUnfolded && <span class="one-line">{tabs.map(({ title }) => title).join(' · ')}</span>}
        </div>
      )}
      <div hidden={canFold && !isUnfolded}>
        <div class="toolbar">
          <Button look="icon" icon="back" label="Back" isOff={!current} onPress={() => act('back')} />
          <Button look="icon" icon="forward" label="Forward" isOff={!current} onPress={() => act('forward')} />
          <Button look="icon" icon="reload" label="Reload" isOff={!current} onPress={() => act('reload')} />
          <AddressBox tabId={current?.tabId} url={current?.url ?? ''} onGo={goTo} />
          <Button look="icon" icon="plus" label="New tab" onPress={newTab} />
        </div>
        {tabs.length === 0 ? (
          <p class="quiet no-tabs">No tabs yet. It can see nothing of yours.</p>
        ) : (
          <ul class="tabs" aria-label="Tabs">
            {tabs.map((tab) => (
              <TabRow
                key={tab.tabId}
                tab={tab}
                isCurrent={tab === current}
                onUse={(action) => act(action, tab.tabId)}
              />
            ))}
          </ul>
        )}
        <ShareRow conversation={conversation} />
        {conversation.fromPanel && <ProjectRow conversation={conversation} />}
      </div>
    </section>
  )
}
