import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon, type IconName } from '../parts/icon.tsx'

export const STATES: Record<ConversationView['state'], { words: string; icon?: IconName }> = {
  idle: { words: 'Idle' },
  working: { words: 'Working', icon: 'spinner' },
  waiting: { words: 'Waiting for you', icon: 'alert' },
  paused: { words: 'Paused', icon: 'pause' },
  ended: { words: 'Ended', icon: 'end' },
}

type Props = { conversations: ConversationView[]; shown?: ConversationView; onShow(id: string): void }

export function Switcher({ conversations, shown, onShow }: Props): VNode {
  const live = conversations.filter(({ state }) => state !== 'ended')
  const ended = conversations.filter(({ state }) => state === 'ended')
  return (
    <nav class="switcher" aria-label="Conversations">
      {[...live, ...ended].map(({ id, label, color, state }) => {
        const { words, icon } = STATES[state]
        return (
          <button
            key={id}
            type="button"
            data-color={color}
            data-state={state}
            aria-current={id === shown?.id}
            aria-label={`${label}, ${words}`}
            title={`${label}, ${words}`}
            onClick={() => onShow(id)}
          >
            <span class="dot" />
            <span class="one-line">{label}</span>
            {icon && <Icon name={icon} />}
          </button>
        )
      })}
    </nav>
  )
}

/** Calls the user to the conversations that wait out of sight. */
export function WaitingElsewhere({ conversations, shown, onShow }: Props): VNode {
  const waiting = conversations.filter(({ id, questions }) => questions.length > 0 && id !== shown?.id)
  return (
    <div class="banners" aria-live="polite">
      {waiting.map(({ id, label }) => (
        <div key={id} class="banner" data-tone="attention">
          <Icon name="alert" />
          <p>
            <b>{label}</b> is waiting for you
          </p>
          <Button label="Show" name={`Show ${label}`} onPress={() => onShow(id)} />
        </div>
      ))}
    </div>
  )
}
