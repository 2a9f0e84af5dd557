import type { Arguments } from '../../../protocol/tools/index.ts'
import type { Operation } from '../operation.ts'
import { reading } from '../reading/frames.ts'
import { observationOf } from '../reading/page.ts'
import type { Tab } from '../tabs/tab.ts'

export async function observe(op: Operation, tab: Tab, args: Omit<Arguments<'observe'>, 'tabId'>): Promise<void> {
  op.report({ observed: await reading(op, tab, args, (document) => observationOf(op, tab, document, args.selector)) })
}
