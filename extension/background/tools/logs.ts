import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { listEntries } from '../logs/listing.ts'

export async function logs({ op, tab }: ToolContext, args: Arguments<'logs'>): Promise<Output<'logs'>> {
  if (args.id !== undefined) return { entries: [await tab.logs.whole(op, args.id, args.query)] }
  // A query may be for words that only come with the explanation, such as a source file's name.
  await tab.logs.explainEntries(op, listEntries(tab.logs.readable, { ...args, query: undefined }).entries)
  if (args.query) await tab.logs.explainEntries(op, listEntries(tab.logs.readable, args).entries)
  const { entries, leftOut } = listEntries(tab.logs.readable, args)
  if (leftOut > 0) op.note(`${leftOut} older entries did not fit. Narrow them down with query or kind.`)
  return { entries }
}
