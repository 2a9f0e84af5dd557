import type { ComponentChildren, VNode } from 'preact'
import { Icon } from './icon.tsx'

/** A message in which «» marks a page's words and backticks a command. */
export function Words({ text }: { text: string }): VNode {
  const parts = text.split(/(«[^«»]*»|`[^`]+`)/).map((part, index) => {
    if (index % 2 === 0) return part
    const inner = part.slice(1, -1)
    return part.startsWith('«') ? <q key={index}>{inner}</q> : <code key={index}>{inner}</code>
  })
  return <>{parts}</>
}

/** Something went wrong or was refused. */
export function Notice({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="banner" data-tone="trouble">
      <Icon name="alert" />
      <p role="alert">
        <Words text={text} />
      </p>
      {children}
    </div>
  )
}
