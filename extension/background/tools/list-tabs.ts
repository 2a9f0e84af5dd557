import type { Operation } from '../operation.ts'
import { withoutClosedTitle } from '../sites/access.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { describeTabs } from '../tabs/listing.ts'
import { tabsOf } from '../tabs/registry.ts'

export async function listTabs(op: Operation, conversation: Conversation): Promise<void> {
  const tabs = (await describeTabs(conversation)).map((info) => {
    const record = tabsOf(conversation).find(({ id }) => id === info.tabId)?.record ?? {}
    return withoutClosedTitle({ conversation, record }, info)
  })
  op.report({ tabs })
}
