import { isPlainWord, type Secret } from '../../../protocol/redact.ts'
import { pageRoot } from '../dom/dom.ts'
import { visibleText } from '../dom/text.ts'

export function classifySecret(text: string): Secret {
  const word = text.trim()
  const isCommon =
    isPlainWord(word) && new RegExp(`(?<!\\p{L})${word}(?!\\p{L})`, 'iu').test(visibleText(pageRoot(), 100_000))
  return isCommon ? { text, isCommon } : { text }
}
