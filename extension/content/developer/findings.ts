import { LIMITS } from '../../../protocol/limits.ts'
import type { RankedFinding } from '../../../protocol/page-methods/developer.ts'
import { attribute, tagOf } from '../dom/dom.ts'
import { shortText } from '../secrets/masked-text.ts'
import type { DeveloperContext } from './context.ts'

export type Fault = { element?: Element; text: string }

const WORDS_CHARS = 30

/** An element as its developer would look for it in the source: `input#email`, or `p.price "12.00"`. */
export function sourceName(page: DeveloperContext, element: Element, hasWords: boolean = true): string {
  const [id, name] = [attribute(element, 'id'), attribute(element, 'name')]
  const classes = (attribute(element, 'class')?.match(/\S+/g) ?? []).slice(0, 2)
  const mark = id ? `#${id}` : name ? `[name=${name}]` : classes.map((one) => `.${one}`).join('')
  const isPage = element === document.body || element === document.documentElement
  const words = hasWords && !isPage && page.redactor.clip(shortText(page, element, 2 * WORDS_CHARS).trim(), WORDS_CHARS)
  return page.redactor.clip(tagOf(element) + mark, 2 * WORDS_CHARS) + (words ? ` ${JSON.stringify(words)}` : '')
}

/** The first few faults under one rule, each with a ref. The last says how many more there are. */
export function findingsOf(
  page: DeveloperContext,
  rule: string,
  weight: number,
  faults: Fault[],
  count: number = faults.length,
): RankedFinding[] {
  return faults.slice(0, LIMITS.findingsOfRule).map(({ element, text }, index, { length }) => ({
    rule,
    weight,
    text: page.redactor.clip(element ? `${sourceName(page, element)}: ${text}` : text, LIMITS.messageChars),
    ref: element?.isConnected ? page.refs.refOf(element) : undefined,
    others: index === length - 1 ? count - length : 0,
  }))
}
