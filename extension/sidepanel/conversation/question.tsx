import type { VNode } from 'preact'
import type { Question } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'

function Details({ look, lines }: NonNullable<Question['details']>): VNode {
  const text = lines.join('\n')
  switch (look) {
    case 'address':
      return (
        <p class="quiet one-line" title={text}>
          {text}
        </p>
      )
    case 'list':
      return (
        <ul class="files">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )
    case 'quotation':
      return <blockquote>{text}</blockquote>
    case 'code':
      return <pre>{text}</pre>
  }
}

export function QuestionCard({ conversationId, question }: { conversationId: string; question: Question }): VNode {
  const { command } = useStore()
  const { icon, title, explanation, details, tabId, choices, needsReading } = question
  return (
    <section class="card question" aria-label={title}>
      <h3>
        <Icon name={icon} />
        {title}
      </h3>
      <div>
        {explanation && <p>{explanation}</p>}
        {details && <Details {...details} />}
      </div>
      {tabId && (
        <Button
          look="quiet"
          icon="forward"
          label="Go to the tab"
          onPress={() => command('useTab', { conversationId, tabId, action: 'select' })}
        />
      )}
      <div class={needsReading ? 'options' : 'choices'}>
        {choices.map(({ label, answer, hint }, index) => (
          <Button
            key={answer}
            look={index === 0 && !needsReading ? 'primary' : 'plain'}
            label={label}
            hint={hint}
            onPress={() => command('answer', { conversationId, questionId: question.id, answer })}
          />
        ))}
      </div>
    </section>
  )
}
