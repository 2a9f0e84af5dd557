import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

type Props = {
  tabId: string | undefined
  url: string
  /** `tabId` is that of the tab which was shown when the typing began. Resolves to whether the address was taken. */
  onGo(address: string, tabId: string | undefined): Promise<boolean>
}

/** Shows the tab's address, but never overwrites what the user is typing. */
export function AddressBox({ tabId, url, onGo }: Props): VNode {
  const [draft, setDraft] = useState<string>()
  const typedFor = useRef(tabId)
  if (draft === undefined) typedFor.current = tabId
  const box = useRef<HTMLInputElement>(null)
  const shown = draft ?? (url === 'about:blank' ? '' : url)
  const isFocused = (): boolean => document.activeElement === box.current
  useLayoutEffect(() => {
    if (!isFocused()) setDraft(undefined)
  }, [tabId, url])
  // As in Chrome's own box, typing replaces an address that the user has not edited.
  useLayoutEffect(() => {
    if (draft === undefined && isFocused()) box.current?.select()
  }, [shown, draft])
  const go = async (typed: string): Promise<void> => {
    if (typed.trim() && (await onGo(typed.trim(), typedFor.current)))
      setDraft((now) => (now === typed ? undefined : now))
  }
  return (
    <input
      ref={box}
      type="text"
      class="address"
      aria-label="Address"
      placeholder="Enter an address"
      spellcheck={false}
      autocomplete="off"
      value={shown}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === 'Escape') setDraft(undefined)
        if (event.key === 'Enter' && !event.isComposing) void go(event.currentTarget.value)
      }}
    />
  )
}
