import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'

const LINGER_MS = 1_500

/** An outside agent is idle between any two calls. It is shown as working until it has been idle for a while. */
export function useLingering(conversations: ConversationView[]): ConversationView[] {
  /** Until when each is shown as working. */
  const ends = useRef(new Map<string, number>())
  const [, redraw] = useState(0)
  const now = Date.now()
  ends.current = new Map(
    conversations.flatMap(({ id, state, fromPanel }): [string, number][] => {
      if (fromPanel) return []
      if (state === 'working') return [[id, Number.POSITIVE_INFINITY]]
      const end = Math.min(ends.current.get(id) ?? 0, now + LINGER_MS)
      return state === 'idle' && end > now ? [[id, end]] : []
    }),
  )
  const nextEnd = Math.min(...ends.current.values())
  useLayoutEffect(() => {
    if (!Number.isFinite(nextEnd)) return
    const timer = setTimeout(() => redraw((count) => count + 1), nextEnd - now)
    return () => clearTimeout(timer)
  })
  return conversations.map((view) => (ends.current.has(view.id) ? { ...view, state: 'working' } : view))
}
