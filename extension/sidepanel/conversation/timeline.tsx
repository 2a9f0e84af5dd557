import type { VNode } from 'preact'
import type { TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { AgentSetup } from '../agents/agent-setup.tsx'
import { focusComposer } from '../chat/composer.tsx'
import { ChatEntry } from '../chat/entry.tsx'
import { Suggestions } from '../chat/suggestions.tsx'
import { TurnEnd } from '../chat/turn-end.tsx'
import { Icon } from '../parts/icon.tsx'
import { useSteps } from '../store/steps.ts'
import { useStore } from '../store/store.ts'
import { Feed } from '../timeline/feed.tsx'
import { interleave, type Row } from '../timeline/rows.ts'
import { Step } from '../timeline/step.tsx'

const TURN_END: Row = { key: 'turn-end', at: Number.POSITIVE_INFINITY }

function emptyWords({ state, fromPanel }: ConversationView): string {
  if (state === 'ended') return 'No steps are on record.'
  return fromPanel ? 'Say what to do on this page. Each step shows here.' : 'Each step that an agent takes shows here.'
}

export function Timeline({
  conversation,
  entries,
}: {
  conversation: ConversationView
  entries?: TranscriptEntry[]
}): VNode {
  const { agents } = useStore()
  const steps = useSteps(conversation.id)
  const { isLacking } = agents
  const rows = steps && entries ? interleave(entries, steps) : undefined
  const count = steps?.length ?? 0
  const isOpenChat = conversation.fromPanel && conversation.state !== 'ended'
  const lastSent = entries?.findLast(({ body }) => body.kind === 'user')

  if (rows?.length === 0 && isOpenChat && isLacking) {
    return (
      <div class="page spaced">
        <AgentSetup onDone={focusComposer} />
      </div>
    )
  }

  const draw = ({ key, at, step, entry }: Row): VNode => {
    if (step) return <Step key={key} conversation={conversation} step={step} />
    if (!entry) return <TurnEnd key={key} conversation={conversation} entries={entries ?? []} />
    const isLive = conversation.isInTurn === true && at >= (lastSent?.at ?? 0)
    return <ChatEntry key={key} conversation={conversation} entry={entry} isLive={isLive} />
  }
  return (
    <div class="timeline">
      {!lastSent && (
        <div class="caption">
          <h3>Activity</h3>
          {count > 0 && <span>{count === 1 ? '1 step' : `${count.toLocaleString('en')} steps`}</span>}
        </div>
      )}
      {rows?.length === 0 && (
        <div class="empty">
          {!isOpenChat && <Icon name="list" />}
          <p>{emptyWords(conversation)}</p>
          {isOpenChat && <Suggestions chat={conversation} />}
        </div>
      )}
      <Feed
        name="Timeline"
        entries={rows && lastSent && isOpenChat ? [...rows, TURN_END] : (rows ?? [])}
        keyOf={({ key }) => key}
        draw={draw}
        followFrom={lastSent?.id}
      />
    </div>
  )
}
