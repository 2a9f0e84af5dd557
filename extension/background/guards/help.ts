import type { ApprovalRequest } from '../approvals/approvals.ts'
import type { ConversationContext } from '../context/tool-context.ts'

/** The question of `ask_user`. `message` is masked already, since it is stored. */
export function helpRequest(
  { conversation, services }: ConversationContext,
  tabId: string,
  message: string,
): ApprovalRequest {
  return {
    key: `help ${tabId}`,
    subject: message,
    matter: { kind: 'help', tabId, message },
    wording: {
      icon: 'person',
      title: 'The agent needs your help',
      details: { look: 'quotation', lines: [message] },
      tabId,
      choices: [
        { answer: 'done', label: 'Done' },
        { answer: 'declined', label: 'Decline' },
      ],
    },
    isMoot: () => !services.registry.tabsOf(conversation).some(({ id }) => id === tabId),
  }
}
