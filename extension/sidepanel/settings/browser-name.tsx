import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { messageOf } from '../../../protocol/errors.ts'
import { Button } from '../parts/button.tsx'
import { CopyLine } from '../parts/copy-line.tsx'
import { Notice } from '../parts/notice.tsx'
import { useStore } from '../store/store.ts'

/** What `--browser` calls this profile. */
export function BrowserName(): VNode | null {
  const { worker } = useStore()
  const { browserName } = worker.state.value.connection
  const [typed, setTyped] = useState<string>()
  const [refusal, refuse] = useState<string>()
  if (browserName === undefined) return null
  const save = async (name: string): Promise<void> => {
    try {
      await worker.peer.value.request('renameBrowser', { name })
      setTyped((now) => (now === name ? undefined : now))
      refuse(undefined)
    } catch (error) {
      refuse(messageOf(error))
    }
  }
  return (
    <section class="card">
      <h3>This browser</h3>
      <div class="field">
        <div class="add-entry">
          <input
            type="text"
            aria-label="Browser name"
            spellcheck={false}
            autocomplete="off"
            value={typed ?? browserName}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && save(event.currentTarget.value)}
          />
          <Button label="Rename" name="Rename this browser" onPress={() => save(typed ?? browserName)} />
        </div>
        {refusal && <Notice text={refusal} />}
        <p class="quiet">When several browsers or profiles are connected, an agent picks this one with</p>
        <CopyLine line={`--browser ${browserName}`} what="the option" />
      </div>
    </section>
  )
}
