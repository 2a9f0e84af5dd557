import type { VNode } from 'preact'
import { useStore } from '../store/store.ts'
import { Button } from './button.tsx'
import { Notice } from './notice.tsx'

/** Why the last command did nothing. It stays until the next one. */
export function Refusal(): VNode | null {
  const { refusal, refuse } = useStore()
  if (!refusal.value) return null
  return (
    <Notice text={refusal.value}>
      <Button look="icon" icon="close" label="Hide message" onPress={() => refuse(undefined)} />
    </Notice>
  )
}
