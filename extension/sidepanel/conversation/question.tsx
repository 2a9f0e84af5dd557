import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Question } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Words } from '../parts/notice.tsx'
import { useStore } from '../store/store.ts'

/** A click that comes sooner was meant for whatever stood there before. */
const UNSEEN_MS = 600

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
          {lines.map((line, index) => (
            <li key={index}>{line}</li>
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
  const { id: questionId, icon, title, explanation, details, picture, option, tabId, choices, needsReading } = question
  const [isNew, setNew] = useState(true)
  const [isTicked, setTicked] = useState(true)
  useLayoutEffect(() => {
    const timer = setTimeout(() => setNew(false), UNSEEN_MS)
    return () => clearTimeout(timer)
  }, [])
  return (
    <section class="card question" aria-label={title}>
      <h3>
        <Icon name={icon} />
        {title}
      </h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and the keyboard must reach all of it */}
      <div class="matter" tabIndex={0}>
        {explanation && (
          <p>
            <Words text={explanation} />
          </p>
        )}
        {details && <Details {...details} />}
        {picture && <img src={picture} alt="The page, with the control outlined" />}
      </div>
      {tabId && (
        <Button
          look="quiet"
          icon="forward"
          label="Go to the tab"
          onPress={() => command('useTab', { conversationId, tabId, action: 'select' })}
        />
      )}
      <div class={choices.length > 2 && needsReading ? 'options' : 'choices'}>
        {option && (
          <label>
            <input
              type="checkbox"
              checked={isTicked}
              disabled={isNew}
              onChange={(event) => setTicked(event.currentTarget.checked)}
            />
            {option}
          </label>
        )}
        {choices.map(({ label, answer, hint }, index) => (
          <Button
            key={answer}
            look={index === 0 && !needsReading ? 'primary' : 'plain'}
            label={label}
            hint={hint}
            isDisabled={isNew}
            onPress={() => command('answer', { conversationId, questionId, answer, isTicked })}
          />
        ))}
      </div>
    </section>
  )
}
