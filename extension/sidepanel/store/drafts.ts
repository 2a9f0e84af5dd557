import { signal } from '@preact/signals'
import { z } from 'zod'
import { type ConversationView, quoteSchema } from '../../../protocol/panel-link.ts'

const PREFIX = 'draft '
/** The draft that will start a new chat. */
const NEW_CHAT = 'new'

const draftSchema = z.object({
  version: z.literal(1),
  text: z.string(),
  /** The tabs that the user has said not to send along. */
  leftOut: z.array(z.number()),
  /** The names of the files that wait in the host. */
  files: z.array(z.string()),
  /** Sent here from a page's context menu. */
  quote: quoteSchema.optional(),
  /** A selection that has been sent or removed. It may still be marked on the page. */
  usedSelection: z.string().optional(),
})
export type Draft = z.infer<typeof draftSchema>

const EMPTY: Draft = { version: 1, text: '', leftOut: [], files: [] }

export function draftIdOf(shown: ConversationView | undefined): string {
  return shown?.fromPanel ? shown.id : NEW_CHAT
}

/** Each chat's unsent message. They outlast the panel, and are never written to disk. */
export class Drafts {
  readonly #all = signal<Record<string, Draft>>({})

  constructor() {
    void chrome.storage.session.get().then((stored) => {
      const drafts = Object.entries(stored).flatMap(([key, value]) => {
        const draft = key.startsWith(PREFIX) && draftSchema.safeParse(value).data
        return draft ? [[key.slice(PREFIX.length), draft] as const] : []
      })
      this.#all.value = { ...Object.fromEntries(drafts), ...this.#all.value }
    })
  }

  of(id: string): Draft {
    return this.#all.value[id] ?? EMPTY
  }

  change(id: string, changes: Partial<Draft>): void {
    this.#set(id, { ...this.of(id), ...changes })
  }

  /** For a chat that has just been made. Files belong to the chat to which they were attached. */
  move(to: string, from: string = NEW_CHAT): void {
    this.#set(to, { ...this.of(from), files: [] })
    this.remove(from)
  }

  remove(id: string): void {
    this.#all.value = { ...this.#all.value, [id]: EMPTY }
    void chrome.storage.session.remove(PREFIX + id)
  }

  #set(id: string, draft: Draft): void {
    this.#all.value = { ...this.#all.value, [id]: draft }
    // If the storage is full, the draft still lasts as long as this panel.
    chrome.storage.session.set({ [PREFIX + id]: draft }).catch(() => {})
  }
}
