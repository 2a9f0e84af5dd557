import type { Arguments } from '../../../protocol/tools/index.ts'
import type { Operation } from '../operation.ts'
import { reading } from '../reading/frames.ts'
import { viewOf } from '../reading/page.ts'
import type { Tab } from '../tabs/tab.ts'

export async function inspect(op: Operation, tab: Tab, args: Arguments<'inspect'>): Promise<void> {
  const page = await reading(op, tab, args, (document) => viewOf(op, tab, document, args))
  op.report({ page, diagnostics: tab.logs.takeDiagnostics('all') })
}
