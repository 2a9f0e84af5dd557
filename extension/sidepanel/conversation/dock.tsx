import type { ComponentChildren, VNode } from 'preact'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Notice } from '../parts/notice.tsx'
import { Refusal } from '../parts/refusal.tsx'
import { QuestionCard } from './question.tsx'
import { Hold } from './steering.tsx'
import type { Choice } from './switcher.tsx'

/** Calls the user to the conversations that wait out of sight. */
function WaitingElsewhere({ conversations, shown, onShow }: Choice): VNode {
  const waiting = conversations.filter(({ id, questions }) => questions.length > 0 && id !== shown?.id)
  return (
    <>
      {waiting.map(({ id, label }) => (
        <div key={id} class="banner" data-tone="attention">
          <Icon name="alert" />
          <p>
            <b>{label}</b> is waiting for you
          </p>
          <Button label="Show" name={`Show ${label}`} onPress={() => onShow(id)} />
        </div>
      ))}
    </>
  )
}

/**
 * All that comes and goes. It grows upwards from the foot of the panel, so only the timeline gives way. The question
 * is lowest, where nothing else can move it.
 */
export function Dock({ children, ...choice }: Choice & { children: ComponentChildren }): VNode {
  const { shown } = choice
  const [question, ...later] = shown?.questions ?? []
  const blocked = shown?.tabs.find(({ blockedBy }) => blockedBy)?.blockedBy
  return (
    <section class="dock" aria-label="Notices" aria-live="polite">
      {children}
      {blocked && <Notice text={`The agent cannot use one of its tabs. ${blocked}`} />}
      <Refusal />
      <WaitingElsewhere {...choice} />
      {shown && <Hold conversation={shown} />}
      {later.length > 0 && <p class="quiet">{later.length} more after this one</p>}
      {shown && question && <QuestionCard key={question.id} conversationId={shown.id} question={question} />}
    </section>
  )
}
