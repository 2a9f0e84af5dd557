import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { reading } from '../reading/frames.ts'
import { pageView } from '../reading/page.ts'

export async function inspect(context: ToolContext, args: Arguments<'inspect'>): Promise<Output<'inspect'>> {
  const { tab } = context
  const page = await reading(context, args, (document) => pageView(context, document, args))
  await tab.logs.explainDiagnostics(context.op)
  return { page, diagnostics: tab.logs.takeDiagnostics('all') }
}
