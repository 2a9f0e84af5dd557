import type { VNode } from 'preact'
import { Button } from '../parts/button.tsx'
import { Icon, type IconName } from '../parts/icon.tsx'

type Props = {
  icon: IconName
  kind?: string
  text: string
  tone?: 'good' | 'attention'
  remove?: { label: string; hint?: string; onPress(): unknown }
}

/** Something that goes with a message. */
export function Chip({ icon, kind, text, tone, remove }: Props): VNode {
  return (
    <div class="chip" data-tone={tone}>
      <Icon name={icon} />
      {kind && <b>{kind}</b>}
      <span class="one-line" title={text}>
        {text}
      </span>
      {remove && <Button look="icon" icon="close" {...remove} />}
    </div>
  )
}
