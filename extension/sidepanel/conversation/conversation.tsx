import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { useEntries } from '../store/entries.ts'
import { ShareRow } from './share-row.tsx'
import { SmallBrowser } from './small-browser.tsx'
import { Steering } from './steering.tsx'
import { Timeline } from './timeline.tsx'

/** A column: the controls, which keep their places, then the timeline, which takes the height that is left. */
export function ConversationPane({ conversation }: { conversation: ConversationView }): VNode {
  const { label, color, state, remote } = conversation
  const entries = useEntries(conversation)
  return (
    <section class="conversation" aria-label={label} data-color={color}>
      <div class="controls">
        <Steering conversation={conversation} />
        {remote !== undefined && <p class="quiet one-line">Remote: its agent and files are on {remote}</p>}
        {state === 'ended' ? (
          <ShareRow />
        ) : (
          <SmallBrowser conversation={conversation} canFold={Boolean(entries?.length)} />
        )}
      </div>
      <Timeline conversation={conversation} entries={entries} />
    </section>
  )
}
