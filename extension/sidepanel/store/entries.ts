import { useLayoutEffect, useState } from 'preact/hooks'
import type { TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { useCell } from './cell.ts'
import { latestEntry, panelState, worker } from './worker-link.ts'

/** A conversation's chat, oldest first and kept current. Undefined while it loads. */
export function useEntries({ id: conversationId, fromPanel }: ConversationView): TranscriptEntry[] | undefined {
  const peer = useCell(worker)
  const isConnected = useCell(panelState).connection.state === 'connected'
  const [entries, setEntries] = useState<TranscriptEntry[]>()
  useLayoutEffect(() => {
    if (!fromPanel || !isConnected) return setEntries((kept) => kept ?? [])
    let stored: TranscriptEntry[] | undefined
    const announced = new Map<string, TranscriptEntry>()
    const draw = (): void => {
      if (!stored) return
      const all = new Map([...stored, ...announced.values()].map((entry) => [entry.id, entry]))
      setEntries([...all.values()])
    }
    const load = async (): Promise<void> => {
      stored = await peer.request('entries', { conversationId }).catch(() => [])
      draw()
    }
    void load()
    return latestEntry.listen((notice) => {
      if (notice?.conversationId !== conversationId) return
      announced.set(notice.entry.id, notice.entry)
      draw()
    })
  }, [peer, conversationId, fromPanel, isConnected])
  return entries
}
