import type { Secret } from '../../../protocol/redact.ts'
import { isPlainWord } from '../../../protocol/redact.ts'
import { attribute, descendants, pageRoot, treesBelow } from '../dom/dom.ts'
import { drawnText } from '../dom/text.ts'

const WORDY_ATTRIBUTES = ['type', 'id', 'name', 'placeholder', 'label', 'aria-label', 'class']
const SEARCHED_CHARS = 1_000_000

function pageUses(word: string): boolean {
  const byItself = new RegExp(`(?<![\\p{L}\\p{N}])${word}(?![\\p{L}\\p{N}])`, 'iu')
  const isNamedSo = (element: Element): boolean =>
    WORDY_ATTRIBUTES.some((name) => byItself.test(attribute(element, name) ?? ''))
  if (byItself.test(location.hostname)) return true
  if (byItself.test(drawnText(pageRoot(), SEARCHED_CHARS, (node) => node.data))) return true
  return [...treesBelow(document)].some((tree) => descendants(tree, '*').some(isNamedSo))
}

/** A password such as "password" is common: masking it everywhere would garble the page, and give it away. */
export function classifySecret(text: string): Secret {
  const word = text.trim()
  return isPlainWord(word) && pageUses(word) ? { text, isCommon: true } : { text }
}
