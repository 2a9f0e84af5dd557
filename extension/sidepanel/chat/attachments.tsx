import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { base64Of } from '../../../protocol/base64.ts'
import { Button } from '../parts/button.tsx'
import { useStore } from '../store/store.ts'
import { Chip } from './chip.tsx'

const PIECE_BYTES = 3_000_000

export type Attaching = {
  /** The file that is on its way to the host. */
  pending: string | undefined
  attach(files: File[]): Promise<void>
}

/** A file goes to the host at once, so that it stays with the draft. `chatId` starts a chat if there is none. */
export function useAttaching(chatId: () => Promise<string | undefined>): Attaching {
  const { command, drafts, refuse } = useStore()
  const [pending, setPending] = useState<File[]>([])

  const sendPieces = async (conversationId: string, file: File): Promise<boolean> => {
    let { name } = file
    for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
      const base64 = await base64Of(file.slice(offset, offset + PIECE_BYTES)).catch(() =>
        refuse(`${file.name} could not be read. Attach a file, and not a folder.`),
      )
      const kept =
        base64 !== undefined && (await command('attach', { conversationId, name, size: file.size, offset, base64 }))
      if (!kept) return false
      name = kept.name
    }
    drafts.change(conversationId, { files: [...drafts.of(conversationId).files, name] })
    return true
  }
  const attach = async (files: File[]): Promise<void> => {
    setPending((others) => [...others, ...files])
    const conversationId = files.length > 0 && (await chatId())
    for (const file of files) {
      if (!conversationId || !(await sendPieces(conversationId, file))) break
      setPending((all) => all.filter((other) => other !== file))
    }
    setPending((all) => all.filter((other) => !files.includes(other)))
  }
  return { pending: pending[0]?.name, attach }
}

export function AttachButton({ attach }: Pick<Attaching, 'attach'>): VNode {
  const picker = useRef<HTMLInputElement>(null)
  const take = (input: HTMLInputElement): void => {
    void attach([...(input.files ?? [])])
    input.value = ''
  }
  return (
    <>
      <input ref={picker} type="file" multiple hidden onChange={(event) => take(event.currentTarget)} />
      <Button
        look="icon"
        icon="clip"
        label="Attach a file"
        hint="Attach a file, for the agent to upload"
        onPress={() => picker.current?.click()}
      />
    </>
  )
}

export function FileChips({
  chatId,
  pending,
  onChange,
}: {
  chatId?: string
  pending?: string
  onChange(): void
}): VNode {
  const { command, drafts } = useStore()
  const files = chatId ? drafts.of(chatId).files : []
  const remove = (conversationId: string, name: string): void => {
    drafts.change(conversationId, { files: files.filter((other) => other !== name) })
    void command('detach', { conversationId, name })
    onChange()
  }
  return (
    <>
      {chatId &&
        files.map((name) => (
          <Chip
            key={name}
            icon="clip"
            text={name}
            remove={{ label: `Remove ${name}`, onPress: () => remove(chatId, name) }}
          />
        ))}
      {pending && <Chip icon="spinner" text={pending} />}
    </>
  )
}
