import type { VNode } from 'preact'
import type { TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { focusComposer } from './composer.tsx'

/** Under the last message: a sign that the agent is at work, or the way to have it try again. */
export function TurnEnd({
  conversation,
  entries,
}: {
  conversation: ConversationView
  entries: TranscriptEntry[]
}): VNode {
  const { agents, command } = useStore()
  const retry = async (): Promise<void> => {
    focusComposer()
    const agentId = await agents.require()
    if (agentId) await command('retry', { conversationId: conversation.id, agentId })
  }
  const wasCutShort = entries.findLast(({ body }) => body.kind !== 'step')?.body.kind === 'notice'
  const isWaiting = conversation.state === 'waiting'
  return (
    <li class="turn-end" aria-live="polite">
      {conversation.isInTurn ? (
        <div class="task">
          <Icon name={isWaiting ? 'clock' : 'spinner'} />
          {isWaiting ? 'Waiting for your answer' : 'Working…'}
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
