import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { TranscriptSummary } from '../../../protocol/chat.ts'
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

type RowProps = { summary: TranscriptSummary; onOpen(): unknown; onDelete(): unknown }

function Row({ summary: { conversationId, title, updatedAt }, onOpen, onDelete }: RowProps): VNode {
  const { command } = useStore()
  const [isAsking, setAsking] = useState(false)
  const download = async (): Promise<void> => {
    const exported = await command('exportTranscript', { conversationId })
    if (exported) save(exported)
  }
  return (
    <li>
      <div class="stored">
        <button type="button" class="one-line" title={title} onClick={onOpen}>
          {title}
        </button>
        <span class="quiet one-line">{WHEN.format(updatedAt)}</span>
      </div>
      <Button look="icon" icon="save" label="Export" hint="Export as Markdown" onPress={download} />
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

export function History({ onShow, onDone }: { onShow(id: string): void; onDone(): void }): VNode {
  const { command, worker } = useStore()
  const [summaries, setSummaries] = useState<TranscriptSummary[]>()
  const isConnected = worker.hasHost.value
  const load = async (): Promise<void> => setSummaries(await command('transcripts', null))
  useLayoutEffect(() => void load(), [isConnected])
  const open = async (conversationId: string): Promise<void> => {
    if ((await command('reopen', { conversationId })) !== undefined) onShow(conversationId)
  }
  const remove = async (conversationId: string): Promise<void> => {
    if ((await command('deleteTranscript', { conversationId })) === undefined) return
    // Its name and its steps tell of the chat too.
    const live = worker.state.value.conversations.find(({ id }) => id === conversationId)
    if (live && live.state !== 'ended') await command('steer', { conversationId, action: 'end' })
    await command('steer', { conversationId, action: 'dismiss' })
    await load()
  }
  return (
    <Page title="History" onDone={onDone}>
      {summaries?.length === 0 && (
        <div class="empty">
          <Icon name="clock" />
          <p>Your chats are kept here, on this computer.</p>
        </div>
      )}
      {summaries && summaries.length > 0 && (
        <ul class="card history" aria-label="Transcripts">
          {summaries.map((summary) => (
            <Row
              key={summary.conversationId}
              summary={summary}
              onOpen={() => open(summary.conversationId)}
              onDelete={() => remove(summary.conversationId)}
            />
          ))}
        </ul>
      )}
    </Page>
  )
}
