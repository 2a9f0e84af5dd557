import type { EntryNotice } from '../../../protocol/chat.ts'
import type { Emitter } from '../../../protocol/emitter.ts'
import type { Services } from '../context/tool-context.ts'
import type { HostLink } from '../link/host-link.ts'

/**
 * An ACP agent's permission request reaches us as an entry of its transcript. This asks it like any other question,
 * and passes the answer back.
 */
export function askForPermissions(
  host: HostLink,
  { registry, approvals }: Services,
  chatEntries: Emitter<EntryNotice>,
): void {
  chatEntries.listen(({ conversationId, entry: { id: entryId, body } }) => {
    const conversation = registry.conversation(conversationId)
    if (!conversation || body.kind !== 'permission') return
    const key = `permission ${entryId}`
    if (body.chosen !== undefined) return approvals.withdraw(conversation, key)
    let isAnswered = false
    approvals.ask(conversation, {
      key,
      subject: entryId,
      wording: {
        icon: 'shield',
        title: 'The agent asks for permission',
        explanation: body.title,
        details: body.detail ? { look: 'code', lines: [body.detail] } : undefined,
        choices: body.options.map(({ id, label }) => ({ answer: id, label })),
        needsReading: true,
      },
      isMoot: () => isAnswered || !host.peer,
      remember: async (optionId) => {
        await host.connected.request('permit', { conversationId, entryId, optionId })
        isAnswered = true
      },
    })
  })
}
