import type { TranscriptEntry } from '../../../protocol/chat.ts'
import type { TimelineStep } from '../../../protocol/timeline.ts'

export type Row = { key: string; at: number; step?: TimelineStep; entry?: TranscriptEntry }

/** In older transcripts, a step's ID starts again at each reopening, so it is not enough alone. */
function stepKeyOf({ startedAt, id }: TimelineStep): string {
  return `step-${startedAt}-${id}`
}

/** Messages and steps by time. A step comes from the transcript only if the journal no longer has it. */
export function interleave(entries: TranscriptEntry[], steps: TimelineStep[]): Row[] {
  const live = steps.map((step) => ({ key: stepKeyOf(step), at: step.startedAt, step }))
  if (entries.length === 0) return live
  const liveKeys = new Set(live.map(({ key }) => key))
  const stored = entries
    .map((entry) => ({ key: entry.body.kind === 'step' ? stepKeyOf(entry.body.step) : entry.id, at: entry.at, entry }))
    .filter(({ key }) => !liveKeys.has(key))
  return [...stored, ...live].sort((one, other) => one.at - other.at)
}
