import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Button } from './button.tsx'

const CONFIRM_MS = 2_000

export function CopyLine({ line, what }: { line: string; what: string }): VNode {
  const [isCopied, setCopied] = useState(false)
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(line)
    setCopied(true)
    setTimeout(() => setCopied(false), CONFIRM_MS)
  }
  return (
    <div class="copy-line">
      <code>{line}</code>
      <Button
        look="icon"
        icon={isCopied ? 'check' : 'copy'}
        label={isCopied ? 'Copied' : `Copy ${what}`}
        onPress={copy}
      />
    </div>
  )
}
