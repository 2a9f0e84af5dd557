import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Icon } from '../parts/icon.tsx'
import { useSteps } from '../store/steps.ts'
import { Feed } from './feed.tsx'
import { Step } from './step.tsx'

export function Timeline({ conversation }: { conversation: ConversationView }): VNode {
  const steps = useSteps(conversation.id)
  const count = steps?.at(-1)?.id
  return (
    <div class="timeline">
      <div class="caption">
        <h3>Activity</h3>
        {count && <span>{count === 1 ? '1 step' : `${count.toLocaleString('en')} steps`}</span>}
      </div>
      {steps?.length === 0 && (
        <div class="empty">
          <Icon name="list" />
          <p>{conversation.state === 'ended' ? 'No steps were taken.' : 'Each step that an agent takes shows here.'}</p>
        </div>
      )}
      <Feed
        name="Timeline"
        entries={steps ?? []}
        keyOf={(step) => step.id}
        draw={(step) => <Step key={step.id} conversation={conversation} step={step} />}
      />
    </div>
  )
}
