import type { HistoryQuery, JournalRecord, RecordedConversation } from '../../protocol/journal.ts'
import type { TimelineStep } from '../../protocol/timeline.ts'

export function isAskedFor(conversation: RecordedConversation, { name, project }: HistoryQuery): boolean {
  return name === undefined ? conversation.project === project : conversation.name === name
}

/** A record in one sentence, with what the user answered. */
export function wordsOf({ text, answers = [] }: JournalRecord): string {
  return answers.length > 0 ? `${text} (you chose ${answers.join(', then ')})` : text
}

/** A record as the panel and a chat's transcript show it. */
export function stepOf(record: JournalRecord): TimelineStep {
  const { id, tool, at, ok, durationMs = 0, code, hasPicture, events, savedPath } = record
  return {
    id,
    tool,
    text: wordsOf(record),
    startedAt: at,
    durationMs: ok === undefined ? undefined : durationMs,
    errorCode: code,
    hasThumbnail: hasPicture,
    events,
    savedPath,
  }
}
