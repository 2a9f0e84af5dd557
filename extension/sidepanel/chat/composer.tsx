import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { draftIdOf } from '../store/drafts.ts'
import { useStore } from '../store/store.ts'
import { AttachButton, FileChips, useAttaching } from './attachments.tsx'
import { usePageChoice, useQuotes } from './page-choice.ts'
import { PageChips } from './this-page.tsx'

const BOX_ID = 'message'
/** What a key press reports while an input method has it. */
const IME_KEY_CODE = 229

/** For a control that goes away once it is pressed. */
export function focusComposer(): void {
  document.getElementById(BOX_ID)?.focus()
}

function AgentPicker({ chat, onManage }: { chat?: ConversationView; onManage(): void }): VNode {
  const { agents } = useStore()
  const chosen = agents.chosenFor(chat)
  if (agents.all.length === 0) return <Button look="quiet" icon="plus" label="Add an agent" onPress={onManage} />
  return (
    <>
      <select
        aria-label="Agent"
        value={chosen?.id ?? ''}
        onChange={(event) => agents.pick(event.currentTarget.value, chat)}
      >
        {!chosen && <option value="">Choose an agent</option>}
        {agents.all.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
      <Button look="quiet" label="Agents" hint="Add, change or remove agents" onPress={onManage} />
    </>
  )
}

type Props = { shown?: ConversationView; isHidden: boolean; onManageAgents(): void }

/** Writes to the conversation on show if that is a chat, and otherwise starts one. */
export function Composer({ shown, isHidden, onManageAgents }: Props): VNode {
  const { agents, command, drafts, newConversation, refuse, viewedTab } = useStore()
  const chat = shown?.fromPanel && shown.state !== 'ended' ? shown : undefined
  const draftId = draftIdOf(shown)
  const { text, quote } = drafts.of(draftId)
  const choice = usePageChoice(chat, draftId)
  const chatId = async (): Promise<string | undefined> => chat?.id ?? newConversation(draftId)
  const { pending, attach } = useAttaching(chatId)
  const isSending = useRef(false)
  useQuotes(draftId, focusComposer)

  // The view that hid the composer has gone, and the focus with it.
  const wasHidden = useRef(isHidden)
  useLayoutEffect(() => {
    if (wasHidden.current && document.activeElement === document.body) focusComposer()
    wasHidden.current = isHidden
  }, [isHidden])

  const deliver = async (): Promise<void> => {
    // Before anything is awaited: the user may be in another tab a moment later.
    const page = viewedTab.value && choice.isIncluded(viewedTab.value) ? viewedTab.value : undefined
    const [typed, selection] = [drafts.of(draftId).text, page && choice.selectionIn(page)]
    const isPageLeftOut = (viewedTab.value && choice.blockOn(viewedTab.value) !== undefined) || undefined
    const agentId = await agents.requireFor(chat)
    const conversationId = agentId && (await chatId())
    if (!agentId || !conversationId) return
    const { files } = drafts.of(conversationId)
    const message = { text: typed.trim(), selection, isPageLeftOut, files: files.length > 0 ? files : undefined }
    if ((await command('send', { conversationId, agentId, chromeId: page?.chromeId, ...message })) === undefined) return
    const left = drafts.of(conversationId)
    drafts.change(conversationId, {
      text: left.text.startsWith(typed) ? left.text.slice(typed.length) : left.text,
      files: left.files.filter((name) => !files.includes(name)),
    })
    if (selection) choice.dropSelection(conversationId)
  }
  const send = (): void => {
    if (isSending.current || !drafts.of(draftId).text.trim()) return
    if (pending) {
      refuse(`${pending} is still being attached. Send again in a moment.`)
      return
    }
    isSending.current = true
    focusComposer()
    void deliver().finally(() => {
      isSending.current = false
    })
  }

  return (
    <footer hidden={isHidden}>
      <div class="composer" data-compact={shown !== undefined && !chat && text === '' && !quote}>
        <div class="page-row">
          <PageChips chat={chat} draftId={draftId} choice={choice} onChange={focusComposer} />
          <FileChips chatId={chat?.id} pending={pending} onChange={focusComposer} />
        </div>
        <textarea
          id={BOX_ID}
          aria-label="Message"
          placeholder={shown && !chat ? 'Start a new conversation…' : 'Ask, or say what to do…'}
          dir="auto"
          rows={1}
          value={text}
          onInput={(event) => drafts.change(draftId, { text: event.currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return
            event.preventDefault()
            send()
          }}
          onDrop={(event) => {
            if (!event.dataTransfer?.files.length) return
            event.preventDefault()
            void attach([...event.dataTransfer.files])
          }}
        />
        <div class="send-row">
          <AttachButton attach={attach} />
          <AgentPicker chat={chat} onManage={onManageAgents} />
          <Button look="primary" icon="up" label="Send" isOff={!text.trim()} onPress={send} />
        </div>
      </div>
    </footer>
  )
}
