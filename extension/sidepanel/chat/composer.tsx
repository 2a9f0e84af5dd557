import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { PageChip, usePageChoice } from './this-page.tsx'

const BOX_ID = 'message'
/** What a key press reports while an input method has it. */
const IME_KEY_CODE = 229

/** For a control that goes away once it is pressed. */
export function focusComposer(): void {
  document.getElementById(BOX_ID)?.focus()
}

function AgentPicker({ onAdd }: { onAdd(): void }): VNode {
  const { agents } = useStore()
  const { all, chosen } = agents
  if (all.length === 0) return <Button look="quiet" icon="plus" label="Add an agent" onPress={onAdd} />
  return (
    <>
      <select aria-label="Agent" value={chosen?.id ?? ''} onChange={(event) => agents.pick(event.currentTarget.value)}>
        {!chosen && <option value="">Choose an agent</option>}
        {all.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
      <Button look="icon" icon="plus" label="Add an agent" onPress={onAdd} />
    </>
  )
}

type Props = { shown?: ConversationView; isHidden: boolean; onAddAgent(): void }

/** Writes to the conversation on show if that is a chat, and otherwise starts one. */
export function Composer({ shown, isHidden, onAddAgent }: Props): VNode {
  const { agents, command, newConversation, viewedTab } = useStore()
  const chat = shown?.fromPanel && shown.state !== 'ended' ? shown : undefined
  const draft = useSignal('')
  const text = draft.value
  const choice = usePageChoice(chat)
  const isSending = useRef(false)

  // The view that hid the composer has gone, and the focus with it.
  const wasHidden = useRef(isHidden)
  useLayoutEffect(() => {
    if (wasHidden.current && document.activeElement === document.body) focusComposer()
    wasHidden.current = isHidden
  }, [isHidden])

  const deliver = async (typed: string, chromeId: number | undefined): Promise<void> => {
    const agentId = await agents.require()
    const conversationId = agentId && (chat?.id ?? (await newConversation()))
    if (!agentId || !conversationId) return
    const sent = await command('send', { conversationId, agentId, text: typed.trim(), chromeId })
    if (sent !== undefined && draft.value.startsWith(typed)) draft.value = draft.value.slice(typed.length)
  }
  const send = (): void => {
    // Before anything is awaited: the user may be in another tab a moment later.
    const viewed = viewedTab.value
    if (isSending.current || !draft.value.trim()) return
    isSending.current = true
    focusComposer()
    void deliver(draft.value, viewed && choice.isIncluded(viewed) ? viewed.chromeId : undefined).finally(() => {
      isSending.current = false
    })
  }

  return (
    <footer hidden={isHidden}>
      <div class="composer" data-compact={shown !== undefined && !chat && text === ''}>
        <PageChip chat={chat} choice={choice} isWriting={text !== ''} onChange={focusComposer} />
        <textarea
          id={BOX_ID}
          aria-label="Message"
          placeholder={shown && !chat ? 'Start a new conversation…' : 'Ask, or say what to do…'}
          dir="auto"
          rows={1}
          value={text}
          onInput={(event) => {
            draft.value = event.currentTarget.value
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return
            event.preventDefault()
            send()
          }}
        />
        <div class="send-row">
          <AgentPicker onAdd={onAddAgent} />
          <Button look="primary" icon="up" label="Send" isOff={!text.trim()} onPress={send} />
        </div>
      </div>
    </footer>
  )
}
