import { LIMITS } from '../../../protocol/limits.ts'
import type { Clip, PageParams } from '../../../protocol/page-api.ts'
import { foldSpace, MASK } from '../../../protocol/text.ts'
import { activeElement, printable, withTags } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { notify } from '../link/notify.ts'
import { maskedData } from '../secrets/masked-text.ts'
import { copy, paste } from './clipboard-edits.ts'
import type { GuardsContext } from './context.ts'

type Chord = PageParams<'expectChord'>
type Page = Pick<GuardsContext, 'scope' | 'probe' | 'driver' | 'secrets' | 'redactor'>

const EMPTY = "Nothing was pasted: this conversation's clipboard is empty, and the user's is not used. Use fill."

/** Joins the page to the conversation's clipboard, which the worker holds. */
export class PageClipboard {
  readonly #page: Page
  #chord: Chord | undefined
  #keydown: KeyboardEvent | undefined
  #note: string | undefined

  constructor(page: Page) {
    this.#page = page
    const { scope, probe, driver } = page
    scope.listen(window, 'keydown', (event: KeyboardEvent) => this.#onKeyDown(event))
    scope.listen(window, 'keyup', () => this.#carryOut())
    probe.answer('copying', () => notify({ kind: 'expect', what: 'notice' }))
    // As in the browser, a frame that nobody is working in cannot replace what is on the clipboard.
    const mayWrite = (): boolean => window === top || driver.isAgentInput || navigator.userActivation.isActive
    probe.answer('copied', (json) => this.#keep(mayWrite() ? JSON.parse(json) : []) && mayWrite())
    probe.answer(
      'command',
      (command) => !this.#cutsSecret() && this.#keep(copy(command === 'cut' ? 'cut' : 'copy') ?? []),
    )
    probe.answer('wantsClip', () => {
      if (driver.isAgentInput) notify({ kind: 'wantsClip' })
      return driver.isAgentInput
    })
  }

  /** The browser is told to do nothing for this chord. If the page leaves the key to the browser, we act in its place. */
  expectChord(chord: Chord): void {
    this.#chord = chord
    this.#keydown = undefined
    this.#note = 'The page intercepted the key, so the clipboard was not used.'
  }

  /** Says why the chord did nothing, if so. */
  endChord(): string | null {
    this.#carryOut()
    this.#chord = undefined
    return this.#note ?? null
  }

  #onKeyDown(event: KeyboardEvent): void {
    const isChord = event.ctrlKey || event.metaKey || (event.shiftKey && event.key.length > 1)
    if (!event.isTrusted || !isChord || event.code !== this.#chord?.code || !this.#page.driver.isAgentInput) return
    this.#keydown = event
    this.#page.scope.defer(() => this.#carryOut())
  }

  #carryOut(): void {
    const [chord, keydown] = [this.#chord, this.#keydown]
    if (!chord || !keydown) return
    this.#chord = this.#keydown = undefined
    this.#note = keydown.defaultPrevented ? undefined : this.#use(chord)
  }

  #use({ command, clip }: Chord): string | undefined {
    if (command === 'paste') {
      if (paste(clip)) return undefined
      return clip.length === 0
        ? EMPTY
        : 'Nothing was pasted: the focused element does not accept a paste. Click a field first.'
    }
    if (this.#cutsSecret()) return 'Nothing was copied: the selection begins or ends beside a secret.'
    if (this.#isInSecretField()) return 'Nothing was copied: the field is a secret one.'
    const copied = copy(command)
    if (copied?.length === 0) return `Nothing was selected that could be ${command === 'cut' ? 'cut' : 'copied'}.`
    return this.#keep(copied ?? [])
      ? undefined
      : 'Nothing was copied: the selection is too large for the clipboard. Select less.'
  }

  #isInSecretField(): boolean {
    const focus = activeElement()
    return focus !== undefined && this.#page.secrets.isSecret(focus)
  }

  /** Copied in pieces, a secret would get past the masking. */
  #cutsSecret(): boolean {
    forgetMemos()
    const page = this.#page
    const focus = activeElement()
    if (focus instanceof HTMLInputElement || focus instanceof HTMLTextAreaElement) {
      const { value, selectionStart, selectionEnd } = focus
      const length = (selectionEnd ?? 0) - (selectionStart ?? 0)
      if (length > 0) return length < value.length && (page.secrets.isSecret(focus) || page.secrets.isIn(value))
    }
    const selection = getSelection()
    const ends = selection?.type === 'Range' ? [selection.anchorNode, selection.focusNode] : []
    // A node that holds only a later part of a secret is masked to nothing.
    return ends.some((node) => {
      const masked = node instanceof Text ? maskedData(page, node) : undefined
      return masked !== undefined && foldSpace(masked) !== foldSpace(printable(node?.textContent ?? ''))
    })
  }

  /** False if it is too large. */
  #keep(clip: Clip): boolean {
    const fits = clip.reduce((chars, { data }) => chars + data.length, 0) <= LIMITS.clipboardChars
    // The page may have filled a secret field since the last call.
    forgetMemos()
    const plain = clip.find(({ type }) => type === 'text/plain')?.data ?? ''
    // A short secret, such as a card's check number, is known only by the field that it is in.
    const { secrets } = this.#page
    const isSecret = withTags('input').some(
      (field) => field instanceof HTMLInputElement && field.value === plain && secrets.isSecret(field),
    )
    const text = plain && isSecret ? MASK : plain
    notify({ kind: 'copied', clip: fits ? clip : [], text: this.#page.redactor.cut(text, LIMITS.questionChars) })
    return fits
  }
}
