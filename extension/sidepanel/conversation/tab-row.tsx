import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'

type Tab = ConversationView['tabs'][number]
type Props = { tab: Tab; isCurrent: boolean; isFolded: boolean; onUse(action: 'select' | 'takeBack' | 'close'): void }

function Marks({ tab }: { tab: Tab }): VNode {
  const isPreview = tab.verified !== undefined
  return (
    <>
      {tab.blockedBy && (
        <span class="mark" data-tone="trouble" title={tab.blockedBy}>
          Blocked
        </span>
      )}
      {tab.isLookOnly && !tab.blockedBy && (
        <span class="mark" title="The agent can read and follow links here, and change nothing">
          Look only
        </span>
      )}
      {tab.thisPage && !tab.blockedBy && (
        <span class="mark" title="What “this page” means to the agent">
          Shared
        </span>
      )}
      {isPreview && <span class="mark">Preview</span>}
      {tab.outdated && (
        <span class="mark" data-tone="attention" title="Its files have changed since it loaded">
          Outdated
        </span>
      )}
      {tab.verified && (
        <span class="mark" data-tone="good" title="The agent has looked at it since it loaded">
          Verified
        </span>
      )}
    </>
  )
}

export function TabRow({ tab, isCurrent, isFolded, onUse }: Props): VNode {
  const title = tab.url === 'about:blank' || !tab.url ? 'Blank page' : tab.title || tab.url
  const icon = tab.verified === undefined ? 'globe' : 'file'
  return (
    <li hidden={isFolded && !isCurrent}>
      <button type="button" class="tab" aria-current={isCurrent} title={tab.url} onClick={() => onUse('select')}>
        <Icon name={tab.isLoading && !tab.discarded ? 'spinner' : icon} />
        <span class="title one-line">{title}</span>
        <Marks tab={tab} />
      </button>
      {isCurrent && (
        <>
          <Button
            look="icon"
            icon="takeBack"
            label="Take back"
            hint="Take back: the tab stays open, and the agent loses it"
            onPress={() => onUse('takeBack')}
          />
          <Button look="icon" icon="close" label="Close tab" onPress={() => onUse('close')} />
        </>
      )}
    </li>
  )
}
