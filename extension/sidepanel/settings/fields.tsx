import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { SettingChange } from '../../../protocol/settings.ts'
import { normalizeSiteEntry } from '../../../protocol/site-list.ts'
import { Button } from '../parts/button.tsx'
import { Notice } from '../parts/notice.tsx'
import { Segments } from '../parts/segments.tsx'
import type { WriteSetting } from '../store/settings.ts'
import { useFlushOnDone } from './unsaved.ts'

type Field<Value> = { setting: SettingChange['key']; label: string; value: Value; write: WriteSetting }

/** Writes one key. A refusal is shown beside its field. */
function useField({ setting, write }: Field<unknown>): {
  notice: VNode | undefined
  refuse(reason: string): void
  save(value: SettingChange['value']): Promise<boolean>
} {
  const [refusal, refuse] = useState<string>()
  const save = async (value: SettingChange['value']): Promise<boolean> => {
    const reason = await write({ key: setting, value })
    refuse(reason)
    return reason === undefined
  }
  return { notice: refusal ? <Notice text={refusal} /> : undefined, refuse, save }
}

export function ChoiceField(field: Field<string> & { options: Record<string, string>; hint?: string }): VNode {
  const { notice, save } = useField(field)
  return (
    <div class="field">
      <Segments name={field.label} options={field.options} value={field.value} onChoose={save} />
      <p class="quiet">{field.hint}</p>
      {notice}
    </div>
  )
}

export function SwitchField(field: Field<boolean> & { hint: string; stored?: { on: string; off: string } }): VNode {
  const { notice, save } = useField(field)
  const { on = true, off = false } = field.stored ?? {}
  return (
    <div class="field">
      <label class="switch">
        {field.label}
        <input
          type="checkbox"
          checked={field.value}
          onChange={(event) => save(event.currentTarget.checked ? on : off)}
        />
      </label>
      <p class="quiet">{field.hint}</p>
      {notice}
    </div>
  )
}

export function DaysField(field: Field<number> & { hint: string }): VNode {
  const { notice, refuse, save } = useField(field)
  const [typed, setTyped] = useState<string>()
  const flush = async (): Promise<boolean> => {
    if (typed === undefined) return true
    const isNumber = /^\s*\d+\s*$/.test(typed)
    if (!isNumber) refuse('Enter a whole number of days, such as 7.')
    const isSaved = isNumber && (await save(Number(typed)))
    if (isSaved) setTyped(undefined)
    return isSaved
  }
  useFlushOnDone(flush)
  return (
    <div class="field">
      <label class="add-entry">
        {field.label}
        <input
          type="text"
          inputMode="numeric"
          value={typed ?? field.value}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && flush()}
        />
      </label>
      <p class="quiet">{field.hint}</p>
      {notice}
    </div>
  )
}

export function SiteListField(field: Field<string[]> & { hint?: string }): VNode {
  const { label, value: sites } = field
  const { notice, refuse, save } = useField(field)
  const box = useRef<HTMLInputElement>(null)
  const [typed, setTyped] = useState('')
  // A second edit may come before the first is saved, and must build on it.
  const unsaved = useRef<string[] | undefined>(undefined)
  const edit = async (change: (sites: string[]) => string[]): Promise<boolean> => {
    const changed = change(unsaved.current ?? sites)
    unsaved.current = changed
    const isSaved = await save(changed)
    if (unsaved.current === changed) unsaved.current = undefined
    return isSaved
  }
  const add = async (): Promise<boolean> => {
    const text = box.current?.value ?? typed
    const added: string[] = []
    for (const word of text.split(/[\s,;]+/).filter(Boolean)) {
      const normalized = normalizeSiteEntry(word)
      if ('problem' in normalized) {
        refuse(`«${word}» ${normalized.problem}`)
        box.current?.focus()
        return false
      }
      added.push(normalized.entry)
    }
    const isSaved = added.length === 0 || (await edit((now) => [...new Set([...now, ...added])]))
    if (isSaved) setTyped((now) => (now === text ? '' : now))
    return isSaved
  }
  useFlushOnDone(add)
  return (
    <div class="field">
      <h4>{label}</h4>
      {field.hint && <p class="quiet">{field.hint}</p>}
      {sites.length > 0 && (
        <ul class="entries">
          {[...new Set(sites)].map((site) => (
            <li key={site}>
              <span>{site}</span>
              <Button
                look="icon"
                icon="close"
                label={`Remove ${site}`}
                onPress={() => edit((now) => now.filter((one) => one !== site))}
              />
            </li>
          ))}
        </ul>
      )}
      <div class="add-entry">
        <input
          ref={box}
          type="text"
          aria-label={label}
          placeholder="example.com"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && add()}
        />
        <Button label="Add" name={`Add to ${label}`} onPress={() => (typed.trim() ? add() : box.current?.focus())} />
      </div>
      {notice}
    </div>
  )
}
