import type { ComponentChildren, VNode } from 'preact'
import { Button } from './button.tsx'

/** A view that takes the conversation's place until the user is done with it. */
export function Page({
  title,
  onDone,
  children,
}: {
  title: string
  onDone(): void
  children: ComponentChildren
}): VNode {
  return (
    <div class="page">
      <div class="page-title">
        <h2>{title}</h2>
        <Button look="primary" label="Done" onPress={onDone} />
      </div>
      {children}
    </div>
  )
}
