import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Button } from './button.tsx'

type Props = {
  title: string
  about: string
  /** The words of the button, of the question that it asks, and of the answer yes. */
  removal: { label: string; warning: string; confirm: string }
  onOpen?(): unknown
  onRemove(): unknown
  /** Further buttons. */
  children?: ComponentChildren
}

/** One of a list of things that the host keeps. */
export function StoredRow({ title, about, removal, onOpen, onRemove, children }: Props): VNode {
  const [isAsking, setAsking] = useState(false)
  return (
    <li>
      <div class="stored">
        {onOpen ? (
          <button type="button" class="one-line" title={title} onClick={onOpen}>
            {title}
          </button>
        ) : (
          <span class="one-line">{title}</span>
        )}
        <span class="quiet one-line" title={about}>
          {about}
        </span>
      </div>
      {children}
      <Button look="icon" icon="bin" label={removal.label} onPress={() => setAsking(!isAsking)} />
      {isAsking && (
        <div class="banner" data-tone="trouble">
          <p role="alert">{removal.warning}</p>
          <Button label={removal.confirm} onPress={onRemove} />
          <Button label="Keep" onPress={() => setAsking(false)} />
        </div>
      )}
    </li>
  )
}
