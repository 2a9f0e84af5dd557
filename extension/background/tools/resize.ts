import { changeEmulation } from '../../../protocol/emulation.ts'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { Reaction } from '../actions/reaction.ts'
import type { ToolContext } from '../context/tool-context.ts'

/** Chrome has one locale and one time zone for each process, and tabs of a site may share one. */
function refusal({ op }: ToolContext, error: unknown): ToolError {
  const advice = /already in effect/.test(messageOf(error))
    ? 'Another tab of this site has its own locale or time zone: reset that one first.'
    : 'Try again.'
  return new ToolError(
    'DEBUGGER_UNAVAILABLE',
    `Chrome refused: ${op.redactor.quote(messageOf(error))}. Nothing was changed. ${advice}`,
  )
}

export async function resize(context: ToolContext, args: Arguments<'resize'>): Promise<void> {
  const { op, tab } = context
  const earlier = tab.record.emulation
  const next = changeEmulation(earlier, args)
  const reaction = new Reaction(context)
  op.markDispatched()
  await op
    .do(() => tab.overrides.emulate(next))
    .catch(async (error: unknown) => {
      await op.do(() => tab.overrides.emulate(earlier).catch(() => {}))
      throw refusal(context, error)
    })
  await reaction.settle()
  if (next?.device !== earlier?.device || next?.locale !== earlier?.locale)
    op.note('The server and start-up code see the new user agent or language only after reload.')
  if (args.network && next?.network && tab.documents.top?.lastSaid?.workerOrigin)
    op.note("The page's service worker keeps its own connection, so what that fetches still gets through.")
}
