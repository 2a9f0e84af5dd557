import type { VNode } from 'preact'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'

export function Steering({ conversation: { id, state } }: { conversation: ConversationView }): VNode {
  const { command } = useStore()
  const steer = (action: 'stop' | 'pause' | 'resume' | 'end' | 'dismiss') => (): unknown =>
    command('steer', { conversationId: id, action })
  const isEnded = state === 'ended'
  const isPaused = state === 'paused'
  return (
    <>
      <div class="steering">
        <Button icon="stop" label="Stop" hint="Cancel what it is doing now" isOff={isEnded} onPress={steer('stop')} />
        <Button
          icon="pause"
          label="Pause"
          hint="Stop, and refuse its calls until you resume"
          isOff={isEnded || isPaused}
          onPress={steer('pause')}
        />
        <Button icon="end" label="End" hint="End the conversation" isOff={isEnded} onPress={steer('end')} />
      </div>
      {isPaused && (
        <div class="banner">
          <p>The agent can do nothing until you resume.</p>
          <Button look="primary" icon="play" label="Resume" onPress={steer('resume')} />
        </div>
      )}
      {isEnded && (
        <div class="banner">
          <p>This conversation is over.</p>
          <Button label="Dismiss" onPress={steer('dismiss')} />
        </div>
      )}
    </>
  )
}
