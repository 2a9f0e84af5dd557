import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { TranscriptSummary } from '../../../protocol/chat.ts'
import type { RecordSummary } from '../../../protocol/journal.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Page } from '../parts/page.tsx'
import { useStore } from '../store/store.ts'

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

function save(exported: { fileName: string; markdown: string }): void {
  const href = URL.createObjectURL(new Blob([exported.markdown], { type: 'text/markdown' }))
  Object.assign(document.createElement('a'), { href, download: exported.fileName }).click()
  URL.revokeObjectURL(href)
}

type RowProps = { title: string; about: string; onOpen(): unknown; onExport?(): unknown; onDelete(): unknown }

function Row({ title, about, onOpen, onExport, onDelete }: RowProps): VNode {
  const [isAsking, setAsking] = useState(false)
  return (
    <li>
      <div class="stored">
        <button type="button" class="one-line" title={title} onClick={onOpen}>
          {title}
        </button>
        <span class="quiet one-line">{about}</span>
      </div>
      {onExport && <Button look="icon" icon="save" label="Export" hint="Export as Markdown" onPress={onExport} />}
      <Button look="icon" icon="bin" label="Delete" onPress={() => setAsking(!isAsking)} />
      {isAsking && (
        <div class="banner" data-tone="trouble">
          <p role="alert">This cannot be undone.</p>
          <Button label="Delete for good" onPress={onDelete} />
          <Button label="Keep" onPress={() => setAsking(false)} />
        </div>
      )}
    </li>
  )
}

/** The chats, and the journal's records of outside agents. */
export function History({ onShow, onDone }: { onShow(id: string): void; onDone(): void }): VNode {
  const { command, worker } = useStore()
  const [kept, setKept] = useState<{ chats: TranscriptSummary[]; records: RecordSummary[] }>()
  const isConnected = worker.hasHost.value
  const load = async (): Promise<void> => {
    const [chats, all = []] = await Promise.all([command('transcripts', null), command('records', null)])
    setKept(chats && { chats, records: all.filter(({ id }) => !chats.some((chat) => chat.conversationId === id)) })
  }
  useLayoutEffect(() => void load(), [isConnected])
  const show = async (conversationId: string, listing: Promise<unknown>): Promise<void> => {
    if ((await listing) !== undefined) onShow(conversationId)
  }
  const download = async (conversationId: string): Promise<void> => {
    const exported = await command('exportTranscript', { conversationId })
    if (exported) save(exported)
  }
  const deleteRecord = async (conversationId: string): Promise<void> => {
    if ((await command('deleteRecord', { conversationId })) === undefined) return
    await command('steer', { conversationId, action: 'dismiss' })
    await load()
  }
  const deleteChat = async (conversationId: string): Promise<void> => {
    if ((await command('deleteTranscript', { conversationId })) === undefined) return
    // Its name and its steps tell of the chat too.
    const live = worker.state.value.conversations.find(({ id }) => id === conversationId)
    if (live && live.state !== 'ended') await command('steer', { conversationId, action: 'end' })
    await deleteRecord(conversationId)
  }
  const { chats = [], records = [] } = kept ?? {}
  return (
    <Page title="History" onDone={onDone}>
      {kept && chats.length + records.length === 0 && (
        <div class="empty">
          <Icon name="clock" />
          <p>Your chats, and the steps of every agent, are kept here on this computer.</p>
        </div>
      )}
      {chats.length > 0 && (
        <ul class="card history" aria-label="Transcripts">
          {chats.map(({ conversationId: id, title, updatedAt }) => (
            <Row
              key={id}
              title={title}
              about={WHEN.format(updatedAt)}
              onOpen={() => show(id, command('reopen', { conversationId: id }))}
              onExport={() => download(id)}
              onDelete={() => deleteChat(id)}
            />
          ))}
        </ul>
      )}
      {records.length > 0 && <h3 class="quiet">What other agents did</h3>}
      {records.length > 0 && (
        <ul class="card history" aria-label="Records">
          {records.map(({ id, label, project, updatedAt }) => (
            <Row
              key={id}
              title={label}
              about={WHEN.format(updatedAt)}
              onOpen={() => show(id, command('showRecord', { conversationId: id, label, project }))}
              onDelete={() => deleteRecord(id)}
            />
          ))}
        </ul>
      )}
    </Page>
  )
}
