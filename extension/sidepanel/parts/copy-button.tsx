import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Button } from './button.tsx'

const CONFIRM_MS = 2_000

export function CopyButton({ text, label }: { text: string; label: string }): VNode {
  const [isCopied, setCopied] = useState(false)
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text)
    setCopied(true)
    setTimeout(() => setCopied(false), CONFIRM_MS)
  }
  return <Button look="icon" icon={isCopied ? 'check' : 'copy'} label={isCopied ? 'Copied' : label} onPress={copy} />
}
