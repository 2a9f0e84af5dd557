import { ToolError } from '../../../protocol/errors.ts'
import { parseKey } from '../../../protocol/keys.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { pressKey } from './keyboard.ts'
import { changeUnlessStale } from './late-input.ts'
import { clickHeld } from './pointer.ts'
import type { Reaction } from './reaction.ts'

type Found = PageAnswer<'findOption'>

const SCROLLED_SCREENS = 100
/** Kept back from the deadline, to close the list and answer. */
const CLOSING_MS = 4_000
const TOO_LONG = 'was not found before the time ran out. Open the list, and scroll or search.'

/** Works an ARIA combobox or listbox as a person would: opens it, looks, searches or scrolls, and clicks. */
export class Picker {
  readonly #op: Operation
  readonly #context: ToolContext
  readonly #document: PageDocument
  readonly #reaction: Reaction
  #wasOpenedByUs = false
  #isMultiple: boolean
  #staysOpen = false

  constructor(context: ToolContext, document: PageDocument, reaction: Reaction, isMultiple: boolean) {
    this.#op = context.op
    this.#context = context
    this.#document = document
    this.#reaction = reaction
    this.#isMultiple = isMultiple
  }

  get isMultiple(): boolean {
    return this.#isMultiple
  }

  /** A list that stays open after a choice takes several, whether it says so or not. */
  get mayBeMultiple(): boolean {
    return this.#isMultiple || this.#staysOpen
  }

  /** Leaves exactly these values chosen, and gives their labels. */
  async choose(values: string[]): Promise<string[]> {
    const labels: string[] = []
    for (const value of values) {
      const option = await this.#find(value)
      labels.push(option.label)
      if (option.needsClick) await this.#clickOption(value, option.label)
    }
    if (this.#isMultiple) await this.#removeAllBut(labels)
    this.#staysOpen = await this.#isOpen()
    await this.#close()
    return labels
  }

  async #clickOption(value: string, label: string): Promise<void> {
    await this.#click('other')
    const wasUnchosen = await this.#document
      .call(this.#op, 'wasUnchosen', { label })
      .catch(ignoring(this.#op, 'STALE_FRAME'))
    if (wasUnchosen && (await this.#find(value)).needsClick) await this.#click('other')
  }

  async #removeAllBut(labels: string[]): Promise<void> {
    const tried: string[] = []
    while (!this.#document.isGone) {
      const { label, hasRemover } = await this.#document.call(this.#op, 'findLeftover', { labels, tried })
      if (label === undefined) return
      tried.push(label)
      if (hasRemover || (await this.#open(label)).match) await this.#click('other')
    }
  }

  async #click(slot: 'target' | 'other'): Promise<void> {
    await clickHeld(this.#context, this.#document, slot)
    await this.#reaction.settle(this.#document)
  }

  #look(value: string): Promise<Found> {
    return this.#document.call(this.#op, 'findOption', { value })
  }

  /** Suggestions often come after a pause in the typing, which no request or animation announces. */
  async #lookUntil(value: string, isEnough: (found: Found) => boolean): Promise<Found> {
    const giveUpAt = Date.now() + LIMITS.actionableMs
    for (;;) {
      await this.#reaction.settle(this.#document)
      const found = await this.#look(value)
      if (isEnough(found) || Date.now() > giveUpAt) return found
      await this.#document.call(this.#op, 'nextMutation', null)
    }
  }

  async #open(value: string): Promise<Found> {
    const before = await this.#look(value)
    // Some pickers go on saying that they are open after their list has gone.
    if (before.open && (before.options.length > 0 || before.searchable)) return before
    this.#wasOpenedByUs = true
    await this.#click('target')
    const clicked = await this.#look(value)
    if (clicked.open) return clicked
    await pressKey(this.#context, this.#document, parseKey('ArrowDown', []))
    return this.#lookUntil(value, ({ open, searchable }) => open || searchable)
  }

  async #find(value: string): Promise<{ label: string; needsClick: boolean }> {
    const [op, document] = [this.#op, this.#document]
    const first = await this.#open(value)
    this.#isMultiple ||= first.multiple
    if (!first.match && first.isShown && this.#isMultiple) return { label: value, needsClick: false }
    let found = first
    if (!found.match && first.searchable) {
      await changeUnlessStale(op, document, 'searchOptions', { text: value })
      found = await this.#lookUntil(value, ({ match }) => match !== undefined)
      if (!found.match) await changeUnlessStale(op, document, 'searchOptions', {})
    } else if (first.options.length === 0) {
      found = await this.#lookUntil(value, ({ options }) => options.length > 0)
    }
    let isAllSeen = false
    for (let screen = 0; !found.match && screen < SCROLLED_SCREENS && op.endsAt - Date.now() > CLOSING_MS; screen++) {
      isAllSeen = !(await document.call(op, 'scrollOptions', { fromTop: screen === 0 }))
      if (isAllSeen) break
      await this.#reaction.settle(document)
      found = await this.#look(value)
    }
    // A click on a chosen option of a multiple choice would take it away.
    const { match } = found
    if (match) return { label: match.label, needsClick: !(match.isTicked || (match.selected && this.#isMultiple)) }
    await this.#close()
    const options = first.options.length > 0 ? first.options : found.options
    const advice = options.length > 0 ? 'Choose one of its options.' : 'It showed no options: click it and look.'
    const verdict = isAllSeen ? `is not an enabled option of this picker. ${advice}` : TOO_LONG
    throw new ToolError('NO_SUCH_OPTION', `${op.redactor.quote(value)} ${verdict}`, {
      options,
    })
  }

  async #isOpen(): Promise<boolean> {
    return !this.#document.isGone && (await this.#look('')).open
  }

  /** Escape with no list open would close the dialog around the picker. Some pickers close only as they opened. */
  async #close(): Promise<void> {
    if (!this.#wasOpenedByUs || !(await this.#isOpen())) return
    await pressKey(this.#context, this.#document, parseKey('Escape', []))
    await this.#reaction.settle(this.#document)
    if (!(await this.#isOpen())) return
    await this.#click('target').catch(ignoring(this.#op, 'COVERED', 'NOT_VISIBLE', 'TARGET_CHANGED'))
    if (await this.#isOpen()) this.#op.note('The list is still open. It may need a click on Done, or outside it.')
  }
}
