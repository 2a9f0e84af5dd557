import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Refusal } from '../parts/refusal.tsx'
import { useEntries } from '../store/entries.ts'
import { Heading } from './heading.tsx'
import { QuestionCard } from './question.tsx'
import { ShareRow } from './share-row.tsx'
import { SmallBrowser } from './small-browser.tsx'
import { Steering } from './steering.tsx'
import { Timeline } from './timeline.tsx'

/** A column: the controls, then the timeline, which takes the height that is left. */
export function ConversationPane({ conversation }: { conversation: ConversationView }): VNode {
  const { id, label, color, state, questions } = conversation
  const entries = useEntries(conversation)
  return (
    <section class="conversation" aria-label={label} data-color={color}>
      <div class="controls">
        <Heading conversation={conversation} />
        <Steering conversation={conversation} />
        <div class="banners" aria-live="polite">
          {questions.map((question) => (
            <QuestionCard key={question.id} conversationId={id} question={question} />
          ))}
        </div>
        {state === 'ended' ? (
          <ShareRow />
        ) : (
          <SmallBrowser conversation={conversation} canFold={Boolean(entries?.length)} />
        )}
        <Refusal />
      </div>
      <Timeline conversation={conversation} entries={entries} />
    </section>
  )
}
