import type { VNode } from 'preact'
import type { Answer, Question } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon, type IconName } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'

type Choice = { label: string; answer: Answer; hint?: string }

const DENY: Choice = { label: 'Deny', answer: 'deny' }

const KINDS: Record<Question['kind'], { icon: IconName; choices: Choice[] }> = {
  site: {
    icon: 'shield',
    choices: [
      { label: 'This conversation', answer: 'conversation', hint: 'Allow this site until the conversation ends' },
      { label: 'Always', answer: 'always', hint: 'Allow this site for every agent, from now on' },
      { label: 'All sites', answer: 'all', hint: 'Stop asking about sites' },
      DENY,
    ],
  },
  upload: { icon: 'file', choices: [{ label: 'Allow', answer: 'conversation' }, DENY] },
  help: {
    icon: 'person',
    choices: [
      { label: 'Done', answer: 'done' },
      { label: 'Decline', answer: 'declined' },
    ],
  },
}

function titleOf(question: Question): string {
  if (question.kind === 'help') return 'The agent needs your help'
  return question.kind === 'site' ? `Let the agent use ${question.site}?` : `Upload to ${question.site}?`
}

export function QuestionCard({ conversationId, question }: { conversationId: string; question: Question }): VNode {
  const { command } = useStore()
  const { icon, choices } = KINDS[question.kind]
  return (
    <section class="card question" aria-label={titleOf(question)}>
      <h3>
        <Icon name={icon} />
        {titleOf(question)}
      </h3>
      {question.kind === 'site' && (
        <div>
          <p>It could read and act there as you.</p>
          <p class="quiet one-line" title={question.url}>
            {question.url}
          </p>
        </div>
      )}
      {question.kind === 'upload' && (
        <ul class="files">
          {question.files.map((file) => (
            <li key={file}>{file}</li>
          ))}
        </ul>
      )}
      {question.kind === 'help' && (
        <>
          <blockquote>{question.message}</blockquote>
          <Button
            look="quiet"
            icon="forward"
            label="Go to the tab"
            onPress={() => command('useTab', { conversationId, tabId: question.tabId, action: 'select' })}
          />
        </>
      )}
      <div class="choices">
        {choices.map(({ label, answer, hint }, index) => (
          <Button
            key={answer}
            look={index === 0 ? 'primary' : 'plain'}
            label={label}
            hint={hint}
            onPress={() => command('answer', { conversationId, questionId: question.id, answer })}
          />
        ))}
      </div>
    </section>
  )
}
