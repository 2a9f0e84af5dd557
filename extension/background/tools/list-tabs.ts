import type { Output } from '../../../protocol/tools/index.ts'
import type { CallContext } from '../context/tool-context.ts'
import { describeTab } from '../registry/listing.ts'

export async function listTabs({ conversation, services }: CallContext): Promise<Output<'list_tabs'>> {
  const described = await Promise.all(services.registry.tabsOf(conversation).map((tab) => describeTab(tab, 'agent')))
  return { tabs: described.filter((info) => info !== undefined) }
}
