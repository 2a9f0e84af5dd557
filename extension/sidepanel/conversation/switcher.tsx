import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Icon, type IconName } from '../parts/icon.tsx'

export const STATES: Record<ConversationView['state'], { words: string; icon?: IconName }> = {
  idle: { words: 'Idle' },
  working: { words: 'Working', icon: 'spinner' },
  waiting: { words: 'Waiting for you', icon: 'alert' },
  stopped: { words: 'Stopped', icon: 'stop' },
  paused: { words: 'Paused', icon: 'pause' },
  ended: { words: 'Ended', icon: 'end' },
}

export type Choice = { conversations: ConversationView[]; shown?: ConversationView; onShow(id: string): void }

/** Like names differ in their last number, so that is never cut off. */
function Label({ label }: { label: string }): VNode {
  const [, name = label, number] = /^(.*?)( \d+)$/.exec(label) ?? []
  return (
    <>
      <span class="one-line">{name}</span>
      {number && <span class="number">{number}</span>}
    </>
  )
}

export function Switcher({ conversations, shown, onShow }: Choice): VNode {
  const strip = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    strip.current?.querySelector('[aria-current=true]')?.scrollIntoView({ inline: 'nearest', block: 'nearest' })
  }, [shown?.id])
  const live = conversations.filter(({ state }) => state !== 'ended')
  const ended = conversations.filter(({ state }) => state === 'ended').reverse()
  return (
    <nav ref={strip} class="switcher" aria-label="Conversations">
      {[...live, ...ended].map(({ id, label, color, state, project }) => {
        const { words, icon } = STATES[state]
        const isShown = id === shown?.id
        return (
          <button
            key={id}
            type="button"
            data-color={color}
            data-state={state}
            aria-current={isShown}
            aria-label={`${label}, ${words}`}
            title={[label, words, project].filter(Boolean).join(', ')}
            onClick={() => onShow(id)}
          >
            <span class="dot" />
            <Label label={label} />
            {icon && !isShown && state !== 'ended' && <Icon name={icon} />}
          </button>
        )
      })}
    </nav>
  )
}
