import { LIMITS } from '../../../protocol/limits.ts'
import type { LogEntry } from '../../../protocol/result.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'

const LINE_OVERHEAD_TOKENS = 3

export async function logs(
  context: ToolContext,
  { kind, query = '', limit = LIMITS.logEntries }: Arguments<'logs'>,
): Promise<Output<'logs'>> {
  const { op, tab } = context
  const wanted = query.toLowerCase()
  const matching = tab.logs.readable.filter(
    ({ kind: own, entry }) =>
      (!kind || own === kind) && `${entry.level ?? ''} ${entry.text}`.toLowerCase().includes(wanted),
  )
  const entries: LogEntry[] = []
  let tokensLeft: number = LIMITS.viewTokens
  for (const { entry } of matching.slice(-limit).reverse()) {
    tokensLeft -= estimateTokens(entry.text) + LINE_OVERHEAD_TOKENS
    if (tokensLeft < 0 && entries.length > 0) break
    entries.unshift(entry)
  }
  const leftOut = Math.min(limit, matching.length) - entries.length
  if (leftOut > 0) op.note(`${leftOut} older entries did not fit. Narrow them down with query or kind.`)
  return { entries }
}
