import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { type Choice, Switcher } from './switcher.tsx'

function NameBox({ conversation, onDone }: { conversation: ConversationView; onDone(): void }): VNode {
  const { command } = useStore()
  const box = useRef<HTMLInputElement>(null)
  const [label, setLabel] = useState(conversation.label)
  useLayoutEffect(() => {
    box.current?.focus()
    box.current?.select()
  }, [])
  const save = async (): Promise<void> => {
    const renamed = await command('rename', { conversationId: conversation.id, label: box.current?.value ?? label })
    if (renamed !== undefined) onDone()
  }
  return (
    <>
      <input
        ref={box}
        type="text"
        aria-label="Name"
        value={label}
        onInput={(event) => setLabel(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape') onDone()
          if (event.key !== 'Enter' || event.isComposing) return
          event.preventDefault()
          void save()
        }}
      />
      <Button look="icon" icon="check" label="Save name" onPress={save} />
      <Button look="icon" icon="close" label="Cancel" onPress={onDone} />
    </>
  )
}

/** One line of a fixed height, so that a further conversation moves none of the controls below. */
export function Heading({ shown, ...choice }: Choice & { shown: ConversationView }): VNode {
  const [renamedId, setRenamedId] = useState<string>()
  const isRenaming = renamedId === shown.id
  const heading = useRef<HTMLDivElement>(null)
  // When the box goes, the focus returns to Rename.
  const wasRenaming = useRef(false)
  useLayoutEffect(() => {
    if (wasRenaming.current) heading.current?.querySelector<HTMLElement>(':scope > button')?.focus()
    wasRenaming.current = isRenaming
  }, [isRenaming])
  return (
    <div ref={heading} class="heading">
      {isRenaming ? (
        <NameBox conversation={shown} onDone={() => setRenamedId(undefined)} />
      ) : (
        <>
          <Switcher shown={shown} {...choice} />
          <Button look="icon" icon="rename" label="Rename" onPress={() => setRenamedId(shown.id)} />
        </>
      )}
    </div>
  )
}
