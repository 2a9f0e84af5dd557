import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { reading } from '../reading/frames.ts'
import { observationOf } from '../reading/page.ts'

export async function observe(
  context: ToolContext,
  args: Omit<Arguments<'observe'>, 'tabId'>,
): Promise<Output<'observe'>> {
  return { observed: await reading(context, args, (document) => observationOf(context, document, args.selector)) }
}
