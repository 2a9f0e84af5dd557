import { defuseWhole } from '../../../protocol/defuse.ts'

const OPEN = '<untrusted>'
const CLOSE = '</untrusted>'

/** An opening angle bracket or a look-alike, and all that follows up to the next. */
const BRACKETED = /[<＜﹤‹〈⟨˂❮][^<＜﹤‹〈⟨˂❮]*/g
const NOT_READ = /[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/gu
const TAG_NAME = 'untrusted'

/** Whether a reader could take this for the tag's name: in any case, spacing or width, or with foreign look-alikes. */
function readsAsTagName(text: string): boolean {
  const letters = [...text.normalize('NFKD').replace(NOT_READ, '').slice(0, 20).toLowerCase()].slice(0, TAG_NAME.length)
  const same = letters.filter((letter, index) => letter === TAG_NAME[index]).length
  const foreign = letters.filter((letter) => letter > '\x7f').length
  return same >= 3 && same + foreign === TAG_NAME.length
}

/** Makes text unable to open or close a fence. All other text is left exactly as it is. */
export function neutralize(text: string): string {
  return text.replace(BRACKETED, (run) => (readsAsTagName(run.slice(1)) ? `&lt;${run.slice(1)}` : run))
}

export function fenceBlock(pageText: string): string {
  return `${OPEN}\n${neutralize(pageText)}\n${CLOSE}`
}

export function fenceInline(pageText: string): string {
  return `${OPEN}${neutralize(defuseWhole(pageText))}${CLOSE}`
}

/** One of our own messages, in which a page's words are marked by `quote`. */
export function fenceQuotes(message: string): string {
  return message
    .split(/«([^«»]*)»/)
    .map((part, index) => (index % 2 === 1 ? fenceInline(part) : neutralize(part)))
    .join('')
}
