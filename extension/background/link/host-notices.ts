import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { HostLink } from './host-link.ts'

/** Keeps the host up to date with what it holds a copy of: secrets, and the steps of a chat's transcript. */
export function keepHostInformed(host: HostLink, registry: Registry): void {
  const sendSecrets = ({ info, vault }: Conversation): void => {
    const secrets = vault.entered
    if (secrets.length > 0) host.peer?.notify('secrets', { conversationId: info.id, secrets })
  }
  registry.secretsChanged.listen(sendSecrets)
  registry.stepChanged.listen(({ conversation: { info, hasEnded }, step }) => {
    if (step.durationMs !== undefined && info.fromPanel && !hasEnded)
      host.peer?.notify('step', { conversationId: info.id, step })
  })
  host.changed.listen(() => {
    for (const conversation of registry.conversations) {
      if (host.connection.state === 'connected') sendSecrets(conversation)
      // No turn outlives its host.
      else conversation.setTurn('idle')
    }
  })
}
