import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { messageOf } from '../../../protocol/errors.ts'
import type { SecretListing } from '../../../protocol/stored-secrets.ts'
import { Button } from '../parts/button.tsx'
import { Notice } from '../parts/notice.tsx'
import { Segments } from '../parts/segments.tsx'
import { useStore } from '../store/store.ts'
import { useFlushOnDone } from './unsaved.ts'

const KINDS = { password: 'Password', totp: 'One-time codes' }
const EMPTY = { name: '', sites: '', kind: 'password', value: '' }

function Listed({
  secret: { name, sites, totp, hasCommand },
  onRemove,
}: {
  secret: SecretListing
  onRemove(): unknown
}): VNode {
  const [isAsking, setAsking] = useState(false)
  return (
    <li>
      <span>
        {name}{' '}
        <span class="quiet">
          {[totp && 'codes', hasCommand && 'from a command', sites.join(', ')].filter(Boolean).join(' · ')}
        </span>
      </span>
      {isAsking ? (
        <Button key="sure" look="quiet" label="Remove for good" onPress={onRemove} />
      ) : (
        <Button key="ask" look="icon" icon="bin" label={`Remove the secret ${name}`} onPress={() => setAsking(true)} />
      )}
    </li>
  )
}

/** A value goes to the host, and never comes back. */
export function StoredSecrets(): VNode {
  const { peer } = useStore().worker
  const [secrets, setSecrets] = useState<SecretListing[]>([])
  const [draft, setDraft] = useState(EMPTY)
  const [refusal, refuse] = useState<string>()
  const take = async (answer: Promise<SecretListing[]>): Promise<boolean> => {
    try {
      setSecrets(await answer)
      refuse(undefined)
      return true
    } catch (error) {
      refuse(messageOf(error))
      return false
    }
  }
  useLayoutEffect(() => void take(peer.value.request('listSecrets', null)), [])
  const store = async (): Promise<boolean> => {
    const { name, sites, kind, value } = draft
    const isStored = await take(peer.value.request('setSecret', { name, sites: [sites], totp: kind === 'totp', value }))
    if (isStored) setDraft(EMPTY)
    return isStored
  }
  useFlushOnDone(async () => draft.value === '' || store())
  const field = (key: keyof typeof EMPTY, label: string, placeholder: string): VNode => (
    <div class="add-entry">
      <input
        {...(key === 'value' ? { type: 'password' } : { type: 'text' })}
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        autocomplete="off"
        value={draft[key]}
        onInput={({ currentTarget: { value } }) => setDraft((now) => ({ ...now, [key]: value }))}
        onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && store()}
      />
    </div>
  )
  return (
    <section class="card">
      <h3>Stored secrets</h3>
      <p class="quiet">An agent can enter one by its name, on its own site alone, and never sees it.</p>
      {secrets.length > 0 && (
        <ul class="entries" aria-label="Stored secrets">
          {secrets.map((secret) => (
            <Listed
              key={secret.name}
              secret={secret}
              onRemove={() => take(peer.value.request('removeSecret', { name: secret.name }))}
            />
          ))}
        </ul>
      )}
      <div class="field">
        <Segments
          name="Kind of secret"
          options={KINDS}
          value={draft.kind}
          onChoose={(kind) => setDraft({ ...draft, kind })}
        />
        {field('name', "Secret's name", 'Name, such as shop-password')}
        {field('sites', "Secret's site", 'Site, such as example.com')}
        {field('value', "Secret's value", draft.kind === 'totp' ? 'Setup key' : 'Password')}
        <Button label="Store secret" onPress={store} />
        {refusal && <Notice text={refusal} />}
      </div>
    </section>
  )
}
