import type { InputContext } from '../input/context.ts'

export type ShownChoice = { label: string; element: Element }

/** A `select` on an ARIA picker that is under way. */
export type Choosing = {
  widget: Element
  focusBefore: Element | undefined
  /** The lists that were on screen before the picker was opened, and so are not its own. */
  listsBefore: Set<Element>
  /** What the search field held before we typed in it. */
  textBefore?: string
  /** The marked options of a multiple choice, as last seen. A shut list may show only "3 selected". */
  marked: string[]
  /** The texts that stood beside the picker before we chose. */
  beside: ShownChoice[]
  /** Set once the list has been seen to say which of its options are chosen. */
  hasMarks?: boolean
}

/** An upload that is under way: each file's bytes so far, and the input for which the page opened a chooser. */
export type Upload = { pieces: Blob[][]; chooser?: Element }

/** The part of the session that it takes to fill in forms. */
export type FormsContext = InputContext & { choosing: Choosing | undefined; upload: Upload }
