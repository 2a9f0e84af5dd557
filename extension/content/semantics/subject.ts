import { foldSpace } from '../../../protocol/text.ts'
import { closest, lineage, matches, rawText } from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import type { SemanticsContext } from './context.ts'
import { declaredName } from './names.ts'
import { cellsOf } from './rows.ts'

// An app that goes from one record to another keeps its buttons, and changes only the address and the words.

/** What a control was about when it was shown, and at which address. */
export type Subject = { address: string; words: string }

const HEADINGS = 'h1, h2, h3, [role=heading]'
/** What leads from page to page is about none of them. */
const NAVIGATION = 'a[href], nav, [role=navigation], [role=tablist], [role=banner], [role=search], body > header'

const headingIn = memo((block: Element): string => {
  const heading = Element.prototype.querySelector.call(block, HEADINGS)
  return heading ? foldSpace(rawText(heading).slice(0, 200)) : ''
})

function wordsAbout(page: SemanticsContext, control: Element): string {
  if (closest(control, (element) => matches(element, NAVIGATION))) return ''
  const blocks = [...lineage(control)].slice(1)
  const headed = blocks.find(headingIn)
  const worded = headed ? undefined : blocks.find((block) => cellsOf(block).length > 0)
  return [declaredName(page, control), headed ? headingIn(headed) : worded && cellsOf(worded)].join()
}

export function subjectOf(page: SemanticsContext, control: Element): Subject {
  return { address: location.href, words: wordsAbout(page, control) }
}

export function subjectHolds(page: SemanticsContext, control: Element, { address, words }: Subject): boolean {
  return address === location.href || words === wordsAbout(page, control)
}
