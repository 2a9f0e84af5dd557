import type { Services } from '../context/tool-context.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { HostLink } from './host-link.ts'

/** Keeps the host up to date with the secrets that it must mask, and with what its journal needs. */
export function keepHostInformed(host: HostLink, { registry, approvals }: Services): void {
  const sendSecrets = ({ info, vault }: Conversation): void => {
    const secrets = vault.entered
    if (secrets.length > 0) host.peer?.notify('secrets', { conversationId: info.id, secrets })
  }
  registry.secretsChanged.listen(sendSecrets)
  registry.told.listen((notice) => host.peer?.notify('stepEvent', notice))
  approvals.answered.listen((notice) => host.peer?.notify('answered', notice))
  const labels = new WeakMap<Conversation, string>()
  registry.changed.listen(() => {
    for (const conversation of [...registry.conversations, ...registry.ended]) {
      const { id: conversationId, label } = conversation.info
      if ((labels.get(conversation) ?? label) !== label) host.peer?.notify('renamed', { conversationId, label })
      labels.set(conversation, label)
    }
  })
  host.changed.listen(() => {
    for (const conversation of registry.conversations) {
      if (host.connection.state === 'connected') sendSecrets(conversation)
      // No turn outlives its host.
      else conversation.setTurn('idle')
    }
  })
}
