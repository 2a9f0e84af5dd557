import { z } from 'zod'
import type { JournalRecord, Outcome } from '../../protocol/journal.ts'
import { type Fields, nameMarked } from '../../protocol/tools/argument.ts'
import { type Call, declarationOf, isToolName, type ToolName } from '../../protocol/tools/index.ts'
import type { Trace } from '../../protocol/trace.ts'

/** One call, or one step of a batch, that went through. */
export type Move = {
  tool: ToolName
  tabId: string
  /** As the journal has them: masked and cut. */
  args: Fields
  /** As they were given, if the host still knows. */
  given?: Fields
  trace: Trace
  outcome: Outcome
  words: string
}

/** A conversation's calls as they were given, by their records' IDs. */
export type GivenCalls = Pick<ReadonlyMap<number, Call>, 'get'>

const stepsSchema = z.array(z.looseObject({ tool: z.string() }))

/** A batch tells what all its steps have led to. That goes to the last which acted. */
function stepsOfBatch(record: JournalRecord, batch: Move, list: string): Move[] {
  const [stored, given] = [batch.args, batch.given].map((args) => stepsSchema.safeParse(args?.[list]).data ?? [])
  const wishes = (args: Fields = {}): Fields =>
    Object.fromEntries(Object.entries(args).filter(([name]) => name !== list))
  const done = (stored ?? []).slice(0, record.ok ? undefined : (record.completed ?? 0))
  const last = done.findLastIndex(({ tool }) => isToolName(tool) && declarationOf(tool).effect !== 'reads')
  const steps = done.flatMap(({ tool, ...args }, index): Move | [] => {
    if (!isToolName(tool)) return []
    const isLast = index === last && record.ok === true
    const trace = { ...record.steps?.[index], page: record.page, messages: isLast ? record.messages : undefined }
    const { tool: _, ...own } = given?.[index] ?? {}
    const step = {
      tool,
      args: { ...wishes(batch.args), ...args },
      given: batch.given && { ...wishes(batch.given), ...own },
    }
    return { ...batch, ...step, trace, outcome: isLast ? batch.outcome : {} }
  })
  const { observed, page } = record
  return record.ok && observed
    ? [...steps, { ...batch, tool: 'observe', args: {}, trace: { observed, page }, outcome: {} }]
    : steps
}

/** Oldest first, with each batch taken apart. */
export function movesIn(records: JournalRecord[], calls: GivenCalls): Move[] {
  return records.flatMap((record) => {
    const { tool, args, outcome = {} } = record
    if (!isToolName(tool) || !args) return []
    const { shape } = declarationOf(tool)
    const tabId = outcome.tabId ?? args[nameMarked(shape, 'isTab') ?? '']
    if (typeof tabId !== 'string') return []
    const move = { tool, tabId, args, given: calls.get(record.id)?.args, trace: record, outcome, words: record.text }
    const list = nameMarked(shape, 'isSteps')
    return list ? stepsOfBatch(record, move, list) : record.ok ? [move] : []
  })
}
