import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { AgentChoice, ModelForm as Form, ServerForm } from '../../../protocol/agent-setup.ts'
import { messageOf } from '../../../protocol/errors.ts'
import { PROVIDERS, type Provider } from '../../../protocol/providers.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { Notice } from '../parts/notice.tsx'
import { Segments } from '../parts/segments.tsx'
import { useStore } from '../store/store.ts'
import { ModelList } from './model-list.tsx'

/** A key that is typed, and not pasted, is not sent letter by letter. */
const TYPING_MS = 400
const VISION = { undefined: 'Automatic', true: 'Yes', false: 'No' }

type Listing = { models?: string[]; failure?: string }

function Busy({ text }: { text: string }): VNode {
  return (
    <p class="task quiet" role="status">
      <Icon name="spinner" />
      {text}
    </p>
  )
}

/** Undefined until `server` is complete. It is empty while the list loads. */
function useListing(server: ServerForm | undefined, attempt: number): Listing | undefined {
  const { peer } = useStore().worker
  const [listing, setListing] = useState<Listing>()
  useLayoutEffect(() => {
    setListing(server && {})
    if (!server) return undefined
    const stop = new AbortController()
    const load = async (): Promise<void> => {
      const found = await peer.value.request('listModels', server, stop.signal).then(
        (models) => ({ models }),
        (error: unknown) => ({ failure: messageOf(error) }),
      )
      if (!stop.signal.aborted) setListing(found)
    }
    const timer = setTimeout(load, server.key ? TYPING_MS : 0)
    return () => {
      clearTimeout(timer)
      stop.abort()
    }
  }, [JSON.stringify(server), attempt])
  return listing
}

type Props = { provider: Provider; edited?: AgentChoice; onSaved(agentId: string, isTested: boolean): void }

/** Picking a model tests it, and saves it if it answers. */
export function ModelForm({ provider, edited, onSaved }: Props): VNode {
  const { peer } = useStore().worker
  const { label, baseUrl, keyPage } = PROVIDERS[provider]
  const stored = edited?.model
  const [key, setKey] = useState('')
  const [typedAddress, setTypedAddress] = useState(stored?.address ?? '')
  // Half an address may be another server's, so the key is sent only to one that the user has finished.
  const [address, setAddress] = useState(typedAddress)
  const [vision, setVision] = useState(stored?.vision)
  const [attempt, setAttempt] = useState(0)
  const [trial, setTrial] = useState<{ form: Form; failure?: string }>()
  const keepsKey = stored?.hasKey === true && typedAddress.trim() === stored.address
  const server: ServerForm = { editedId: edited?.id, provider, address, key }
  const isComplete = (address.trim() || baseUrl) && (key.trim() || keepsKey || !keyPage)
  const listing = useListing(isComplete ? server : undefined, attempt)
  const fields = useRef<HTMLDivElement>(null)
  const gone = useRef(new AbortController())
  // Before the form is drawn, or the focus could jump away from a field that the user has clicked.
  useLayoutEffect(() => {
    fields.current?.querySelector<HTMLElement>(keyPage ? '[type=password]' : 'input')?.focus()
    return () => gone.current.abort()
  }, [])

  const outcome = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => void outcome.current?.scrollIntoView({ block: 'nearest' }), [trial])
  const isTesting = trial !== undefined && !trial.failure

  const save = async (form: Form, isTested: boolean): Promise<void> => {
    setTrial({ form })
    try {
      if (isTested) await peer.value.request('testModel', form, gone.current.signal)
      gone.current.signal.throwIfAborted()
      onSaved((await peer.value.request('saveModel', form)).agentId, isTested)
    } catch (error) {
      setTrial({ form, failure: messageOf(error) })
    }
  }
  const formFor = (model: string): Form => ({ ...server, address: typedAddress, model, vision })

  const addressField = (
    <label class="field">
      <span>Server address</span>
      <input
        type="text"
        placeholder={baseUrl ?? 'http://localhost:1234/v1'}
        spellcheck={false}
        autocomplete="off"
        value={typedAddress}
        onInput={(event) => setTypedAddress(event.currentTarget.value)}
        onBlur={(event) => setAddress(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && setAddress(event.currentTarget.value)}
      />
    </label>
  )
  const keyField = (
    <label class="field">
      <span>API key</span>
      <input
        type="password"
        placeholder={keepsKey ? 'The stored key is kept' : keyPage ? 'Paste it here' : 'Only if the server wants one'}
        autocomplete="off"
        value={key}
        onInput={(event) => setKey(event.currentTarget.value)}
      />
    </label>
  )
  return (
    <div ref={fields} class="model-form">
      {/* Above the key, so that the user sees where the key will go. */}
      {addressField}
      {provider !== 'ollama' && keyField}
      {keyPage && (
        <p class="quiet">
          <a href={keyPage} target="_blank" rel="noreferrer">
            Get a key from {label}.
          </a>{' '}
          It is stored on this computer.
        </p>
      )}
      {stored?.hasKey && !keepsKey && !key && (
        <p class="quiet" role="status">
          The stored key is not sent to another address. Paste a key for this one.
        </p>
      )}
      {listing && !listing.models && !listing.failure && <Busy text="Asking for the list of models…" />}
      {listing?.failure && (
        <Notice text={listing.failure}>
          <Button label="Try again" onPress={() => setAttempt(attempt + 1)} />
        </Notice>
      )}
      {listing?.models?.length === 0 && (
        <Notice
          text={`It has no model that can call tools.${provider === 'ollama' ? ' Get one with `ollama pull`.' : ''}`}
        >
          <Button label="Look again" onPress={() => setAttempt(attempt + 1)} />
        </Notice>
      )}
      {(listing?.models || listing?.failure) && (
        <ModelList
          models={listing.models ?? []}
          current={stored?.model}
          isOff={isTesting}
          onPick={(model) => save(formFor(model), true)}
        />
      )}
      <details>
        <summary>
          <Icon name="unfold" />
          More options
        </summary>
        {provider === 'ollama' && keyField}
        <div class="field">
          <span>Send it screenshots</span>
          <Segments
            name="Send it screenshots"
            options={VISION}
            value={`${vision}`}
            onChoose={(chosen) => setVision(chosen === 'undefined' ? undefined : chosen === 'true')}
          />
        </div>
      </details>
      {stored && (
        <Button
          look="primary"
          label="Test and save"
          isOff={isTesting}
          onPress={() => save(formFor(stored.model), true)}
        />
      )}
      {trial && (
        <div ref={outcome} class="field">
          {trial.failure ? <Notice text={trial.failure} /> : <Busy text={`Testing ${trial.form.model}…`} />}
          {trial.failure && <Button label="Save it anyway" onPress={() => save(formFor(trial.form.model), false)} />}
        </div>
      )}
    </div>
  )
}
