import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { TranscriptSummary } from '../../../protocol/chat.ts'
import type { RecordSummary } from '../../../protocol/journal.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { hasWords } from '../../../protocol/text.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Page } from '../parts/page.tsx'
import { StoredRow } from '../parts/stored-row.tsx'
import { useStore } from '../store/store.ts'

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
const DELETION = { label: 'Delete', warning: 'This cannot be undone.', confirm: 'Delete for good' }
/** A search reads every transcript, so it waits for a pause in the typing. */
const TYPING_MS = 200

function save(exported: { fileName: string; markdown: string }): void {
  const href = URL.createObjectURL(new Blob([exported.markdown], { type: 'text/markdown' }))
  Object.assign(document.createElement('a'), { href, download: exported.fileName }).click()
  URL.revokeObjectURL(href)
}

/** The chats, and the journal's records of outside agents. */
export function History({ onShow, onDone }: { onShow(id: string): void; onDone(): void }): VNode {
  const { command, drafts, worker } = useStore()
  const [kept, setKept] = useState<{ chats: TranscriptSummary[]; records: RecordSummary[] }>()
  const isConnected = worker.hasHost.value
  const [query, setQuery] = useState('')
  const [most, setMost] = useState<number>(LIMITS.listedChats)
  const lastLoad = useRef(0)
  const load = async (): Promise<void> => {
    const thisLoad = ++lastLoad.current
    // The one more says whether there are more.
    const [chats, all = []] = await Promise.all([
      command('transcripts', { query, most: most + 1 }),
      command('records', null),
    ])
    const records = all.filter(({ fromPanel, label }) => !fromPanel && hasWords(label, query))
    if (thisLoad === lastLoad.current) setKept(chats && { chats, records })
  }
  useLayoutEffect(() => {
    const timer = setTimeout(load, query ? TYPING_MS : 0)
    return () => clearTimeout(timer)
  }, [isConnected, query, most])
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
    drafts.remove(conversationId)
    // Its name and its steps tell of the chat too.
    const live = worker.state.value.conversations.find(({ id }) => id === conversationId)
    if (live && live.state !== 'ended') await command('steer', { conversationId, action: 'end' })
    await deleteRecord(conversationId)
  }
  const { chats = [], records = [] } = kept ?? {}
  return (
    <Page title="History" onDone={onDone}>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search names and messages"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {kept && chats.length + records.length === 0 && (
        <div class="empty">
          <Icon name="clock" />
          <p>
            {query
              ? 'Nothing has these words.'
              : 'Your chats, and the steps of every agent, are kept here on this computer.'}
          </p>
        </div>
      )}
      {chats.length > 0 && (
        <ul class="card history" aria-label="Transcripts">
          {chats.slice(0, most).map(({ conversationId: id, title, updatedAt }) => (
            <StoredRow
              key={id}
              title={title}
              about={WHEN.format(updatedAt)}
              onOpen={() => show(id, command('reopen', { conversationId: id }))}
              removal={DELETION}
              onRemove={() => deleteChat(id)}
            >
              <Button look="icon" icon="save" label="Export" hint="Export as Markdown" onPress={() => download(id)} />
            </StoredRow>
          ))}
        </ul>
      )}
      {records.length > 0 && <h3 class="quiet">What other agents did</h3>}
      {records.length > 0 && (
        <ul class="card history" aria-label="Records">
          {records.slice(0, most).map(({ id, label, project, updatedAt }) => (
            <StoredRow
              key={id}
              title={label}
              about={WHEN.format(updatedAt)}
              onOpen={() => show(id, command('showRecord', { conversationId: id, label, project }))}
              removal={DELETION}
              onRemove={() => deleteRecord(id)}
            />
          ))}
        </ul>
      )}
      {Math.max(chats.length, records.length) > most && (
        <Button label="Show more" onPress={() => setMost(most + LIMITS.listedChats)} />
      )}
    </Page>
  )
}
