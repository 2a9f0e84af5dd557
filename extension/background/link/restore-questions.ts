import type { ApprovalRequest } from '../approvals/approvals.ts'
import { stepRequest } from '../consent/step-question.ts'
import type { ConversationContext, Services } from '../context/tool-context.ts'
import { helpRequest } from '../guards/help.ts'
import { siteRequest } from '../guards/sites.ts'
import { transferRequest } from '../guards/transfers.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import type { StoredQuestion } from '../storage/records.ts'

function requestFor(context: ConversationContext, { matter, question }: StoredQuestion): ApprovalRequest {
  switch (matter.kind) {
    case 'site':
      return siteRequest(context, matter.origin)
    case 'upload':
    case 'download':
      return transferRequest(context.conversation, matter)
    case 'help':
      return helpRequest(context, matter.tabId, matter.message)
    case 'step':
      return stepRequest(context, matter, question)
  }
}

/** Opens the last worker's questions again. That waits for the settings, without which each would look settled. */
export function restoreQuestions(services: Services, policy: PolicyStore): void {
  const stopListening = policy.changed.listen(() => {
    stopListening()
    for (const conversation of services.registry.conversations)
      services.approvals.restore(conversation, (stored) => requestFor({ conversation, services }, stored))
  })
}
