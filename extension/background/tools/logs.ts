import { LIMITS } from '../../../protocol/limits.ts'
import type { LogEntry } from '../../../protocol/result.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

const LINE_OVERHEAD_TOKENS = 3

export async function logs(
  op: Operation,
  tab: Tab,
  { kind, query = '', limit = LIMITS.logEntries }: Arguments<'logs'>,
): Promise<void> {
  const wanted = query.toLowerCase()
  const matching = tab.logs.readable.filter(
    (entry) => (!kind || entry.kind === kind) && `${entry.level ?? ''} ${entry.text}`.toLowerCase().includes(wanted),
  )
  const entries: LogEntry[] = []
  let tokensLeft: number = LIMITS.viewTokens
  for (const { kind: _kind, sources: _sources, ...entry } of matching.slice(-limit).reverse()) {
    tokensLeft -= estimateTokens(entry.text) + LINE_OVERHEAD_TOKENS
    if (tokensLeft < 0 && entries.length > 0) break
    entries.unshift(entry)
  }
  op.report({ entries })
  const leftOut = Math.min(limit, matching.length) - entries.length
  if (leftOut > 0) op.note(`${leftOut} older entries did not fit. Narrow them down with query or kind.`)
}
