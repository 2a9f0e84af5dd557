import type { Said } from '../agent.ts'

const SETTING =
  "[The user is writing in their browser's side panel. Work in their tabs with the tools of the tabreins MCP server.]"

/** What comes before the first message to a newly started agent, which remembers nothing. */
export function briefing(history: Said[]): string {
  if (history.length === 0) return SETTING
  const earlier = history.map((said) => JSON.stringify(said)).join('\n')
  return `${SETTING}\n\n[The conversation so far, for context. Do not do any of it again unasked.]\n${earlier}\n\n[The new message:]`
}
