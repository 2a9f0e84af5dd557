import type { VNode } from 'preact'
import { Icon, type IconName } from './icon.tsx'

type Props = {
  label: string
  icon?: IconName
  /** An `icon` button shows its label only as a tooltip. */
  look?: 'plain' | 'primary' | 'quiet' | 'icon'
  /** The accessible name, where the label alone would not say enough. */
  name?: string
  hint?: string
  /** It keeps the keyboard's focus, which `disabled` would drop. */
  isOff?: boolean
  /** For a button that has never had the focus. */
  isDisabled?: boolean
  onPress(): unknown
}

export function Button({ label, icon, look = 'plain', name, hint, isOff, isDisabled, onPress }: Props): VNode {
  const isIcon = look === 'icon'
  return (
    <button
      type="button"
      class="button"
      data-look={look}
      aria-label={isIcon ? label : name}
      aria-disabled={isOff || undefined}
      disabled={isDisabled}
      title={hint ?? (isIcon ? label : undefined)}
      onClick={() => isOff || onPress()}
    >
      {icon && <Icon name={icon} />}
      {!isIcon && label}
    </button>
  )
}
