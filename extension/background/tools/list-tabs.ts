import type { Operation } from '../operation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { describeTabs } from '../tabs/listing.ts'

export async function listTabs(op: Operation, conversation: Conversation): Promise<void> {
  op.report({ tabs: await describeTabs(conversation) })
}
