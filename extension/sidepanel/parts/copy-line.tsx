import type { VNode } from 'preact'
import { CopyButton } from './copy-button.tsx'

export function CopyLine({ line, what }: { line: string; what: string }): VNode {
  return (
    <div class="copy-line">
      <code>{line}</code>
      <CopyButton text={line} label={`Copy ${what}`} />
    </div>
  )
}
