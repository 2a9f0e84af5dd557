import type { VNode } from 'preact'
import type { ConversationView, Grant } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'

function wordsFor({ kind, site = '' }: Grant): string {
  const words = {
    site,
    look: `looking only at ${site}`,
    confirm: `asking before risky steps on ${site}`,
    denied: `denial of ${site}`,
    upload: `uploads to ${site}`,
    download: `saving files from ${site}`,
    popups: 'popups',
    downloads: 'downloads',
  }
  return words[kind]
}

export function Grants({ conversations }: { conversations: ConversationView[] }): VNode {
  const { command } = useStore()
  const granted = conversations.filter(({ state, grants }) => state !== 'ended' && grants.length > 0)
  return (
    <section class="card">
      <h3>Decided for one conversation</h3>
      {granted.length === 0 && <p class="quiet">Nothing yet. What you allow or deny for a conversation shows here.</p>}
      {granted.map(({ id, label, color, grants }) => (
        <div key={id} class="field" data-color={color}>
          <h4>
            <span class="dot" /> {label}
          </h4>
          <ul class="entries">
            {grants.map((grant) => (
              <li key={wordsFor(grant)}>
                <span class={grant.kind === 'site' ? undefined : 'sentence'}>{wordsFor(grant)}</span>
                <Button
                  look="quiet"
                  label="Revoke"
                  name={`Revoke ${wordsFor(grant)}`}
                  onPress={() => command('revoke', { conversationId: id, grant })}
                />
              </li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  )
}
