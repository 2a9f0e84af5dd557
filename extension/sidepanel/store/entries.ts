import { useLayoutEffect, useState } from 'preact/hooks'
import { type EntryNotice, entryAfter, type TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { useStore } from './store.ts'

/** A conversation's chat, oldest first and kept current. Undefined while it loads. */
export function useEntries({ id: conversationId, fromPanel }: ConversationView): TranscriptEntry[] | undefined {
  const { worker } = useStore()
  const [peer, hasHost] = [worker.peer.value, worker.hasHost.value]
  const [entries, setEntries] = useState<TranscriptEntry[]>()
  useLayoutEffect(() => {
    if (!fromPanel || !hasHost) return setEntries((kept) => kept ?? [])
    let known: Map<string, TranscriptEntry> | undefined
    // Notices wait here until the stored entries have come, since a piece of text needs what came before it.
    const waiting: EntryNotice[] = []
    const draw = (): void => {
      if (!known) return
      for (const notice of waiting.splice(0)) {
        const entry = entryAfter(known.get(notice.entry.id), notice)
        if (entry) known.set(entry.id, entry)
      }
      setEntries([...known.values()])
    }
    const load = async (): Promise<void> => {
      const stored = await peer.request('entries', { conversationId, takesPieces: true }).catch(() => [])
      known = new Map(stored.map((entry) => [entry.id, entry]))
      draw()
    }
    void load()
    return worker.entries.listen((notice) => {
      if (notice.conversationId !== conversationId) return
      waiting.push(notice)
      draw()
    })
  }, [peer, conversationId, fromPanel, hasHost])
  return entries
}
