import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { find } from '../actions/target.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { documentFor } from '../reading/frames.ts'

export async function scroll(
  context: ToolContext,
  args: Omit<Arguments<'scroll'>, 'tabId'>,
): Promise<Output<'scroll'>> {
  const { op } = context
  const { selector, frameId, deltaX, deltaY } = args
  const document = selector
    ? (await find(context, { selector, frameId }, { need: 'visible', step: 'look' })).document
    : await documentFor(context, args)
  context.actedIn = document
  const move = (): Promise<void> =>
    changeUnlessStale(op, document, 'scroll', { held: selector !== undefined, deltaX, deltaY })
  await act(context, document, move, { onlyReads: true })
  const scrolled = await document.call(op, 'scrolled', null).catch(ignoring(op, 'STALE_FRAME'))
  if (scrolled === null) op.note('The page scrolls this with its own script, so the distance and the end are unknown.')
  return { scrolled: scrolled ?? undefined }
}
