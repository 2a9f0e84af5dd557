import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { STATES } from './switcher.tsx'

type Props = { conversation: ConversationView }
type Action = 'stop' | 'pause' | 'resume' | 'end' | 'startAgain' | 'dismiss'

function useSteer({ id }: ConversationView): (action: Action) => () => unknown {
  const { command } = useStore()
  return (action) => () => command('steer', { conversationId: id, action })
}

export function Steering({ conversation }: Props): VNode {
  const steer = useSteer(conversation)
  const { state } = conversation
  const { words, icon } = STATES[state]
  const isEnded = state === 'ended'
  return (
    <div class="steering">
      <Button
        icon="stop"
        label="Stop"
        hint="Cancel what it is doing, or else its next call"
        isOff={isEnded}
        onPress={steer('stop')}
      />
      <Button
        icon="pause"
        label="Pause"
        hint="Stop, and refuse its calls until you resume"
        isOff={isEnded || state === 'paused'}
        onPress={steer('pause')}
      />
      <Button
        icon="end"
        label="End"
        hint="End the conversation, and take its tabs back"
        isOff={isEnded}
        onPress={steer('end')}
      />
      <span class="state" data-state={state}>
        {icon && <Icon name={icon} />}
        <span class="one-line">{words}</span>
      </span>
    </div>
  )
}

/** What holds the agent back, and the way to let it go on. */
export function Hold({ conversation }: Props): VNode | null {
  const steer = useSteer(conversation)
  const { state, canStartAgain } = conversation
  if (state === 'paused') {
    return (
      <div key="paused" class="banner">
        <p>The agent can do nothing until you resume.</p>
        <Button look="primary" icon="play" label="Resume" onPress={steer('resume')} />
      </div>
    )
  }
  if (state !== 'ended') return null
  return canStartAgain ? (
    <div key="refused" class="banner">
      <p>The agent is still there, and its calls are refused.</p>
      <Button label="Let it start again" onPress={steer('startAgain')} />
    </div>
  ) : (
    <div key="over" class="banner">
      <p>This conversation is over.</p>
      <Button label="Dismiss" hint="Its steps stay in History" onPress={steer('dismiss')} />
    </div>
  )
}
