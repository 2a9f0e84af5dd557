import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { useStore } from '../store/store.ts'
import { Button } from './button.tsx'
import { Notice } from './notice.tsx'

/** Why the last command did nothing. It stays until the next one. */
export function Refusal(): VNode | null {
  const { refusal, refuse } = useStore()
  const text = refusal.value
  const box = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: 'nearest' })
  }, [text])
  if (!text) return null
  return (
    <div ref={box}>
      <Notice text={text}>
        <Button look="icon" icon="close" label="Hide message" onPress={() => refuse(undefined)} />
      </Notice>
    </div>
  )
}
