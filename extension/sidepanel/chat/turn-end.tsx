import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { answererOf, type TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { focusComposer } from './composer.tsx'
import { durationText } from './totals.ts'

const TICK_MS = 500

function Clock({ since }: { since: number }): VNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS)
    return () => clearInterval(timer)
  }, [])
  return (
    <span role="timer" aria-live="off">
      {durationText(Math.max(now - since, 0))}
    </span>
  )
}

type Props = { conversation: ConversationView; entries: TranscriptEntry[] }

/** Under the last message: a sign that the agent is at work, or the way to have it try again. */
export function TurnEnd({ conversation, entries }: Props): VNode {
  const { agents, command } = useStore()
  const retry = async (): Promise<void> => {
    focusComposer()
    const agentId = await agents.requireFor(conversation)
    if (agentId) await command('retry', { conversationId: conversation.id, agentId })
  }
  const last = entries.findLast(({ body }) => body.kind !== 'step')?.body
  const hasEnded = last?.kind === 'notice' && last.end !== undefined
  const wasCutShort = last?.kind === 'notice' && last.end?.outcome !== 'finished'
  const began = hasEnded ? undefined : entries.findLast(({ body }) => answererOf(body))
  const isWaiting = conversation.state === 'waiting'
  return (
    <li class="turn-end" aria-live="polite">
      {conversation.isInTurn ? (
        <div class="task">
          <Icon name={isWaiting ? 'clock' : 'spinner'} />
          {isWaiting ? 'Waiting for your answer' : 'Working…'}
          {began && <Clock since={began.at} />}
        </div>
      ) : (
        <Button
          look={wasCutShort ? 'primary' : 'quiet'}
          icon="reload"
          label="Retry"
          hint="Send the last message again"
          onPress={retry}
        />
      )}
    </li>
  )
}
