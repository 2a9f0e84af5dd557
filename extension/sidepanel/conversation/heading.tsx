import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'
import { STATES } from './switcher.tsx'

type Props = { conversation: ConversationView }

function NameBox({ conversation, onDone }: Props & { onDone(): void }): VNode {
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

export function Heading({ conversation }: Props): VNode {
  const [isRenaming, setRenaming] = useState(false)
  const { words, icon } = STATES[conversation.state]
  const heading = useRef<HTMLDivElement>(null)
  // When the box goes, the focus returns to Rename.
  const wasRenaming = useRef(false)
  useLayoutEffect(() => {
    if (wasRenaming.current) heading.current?.querySelector('button')?.focus()
    wasRenaming.current = isRenaming
  }, [isRenaming])
  return (
    <div ref={heading} class="heading">
      <span class="dot" />
      {isRenaming ? (
        <NameBox conversation={conversation} onDone={() => setRenaming(false)} />
      ) : (
        <>
          <h2 class="one-line" title={conversation.project ?? conversation.label}>
            {conversation.label}
          </h2>
          <Button look="icon" icon="rename" label="Rename" onPress={() => setRenaming(true)} />
          <span class="state" data-state={conversation.state}>
            {icon && <Icon name={icon} />}
            {words}
          </span>
        </>
      )}
    </div>
  )
}
