// Keeps a page's words from passing for one of our controls or frames: the opening bracket becomes a round one.

const BRACKET = /[[［⁅⟦〚﹇]/g
const LOOKAHEAD_CHARS = 200
const UNSEEN = /[\p{Default_Ignorable_Code_Point}\p{M}\p{Cf}]|(?!\s)\p{Cc}/gu
/** The letter of a ref, and those of other scripts that look like it. */
const REF = '\\s*[eеҽ℮]\\p{Nd}'
const OPENING = new RegExp(`^(${REF}|frame |end of frame)`, 'u')
/** In a program, these words follow a variable: `[e1 for e1 in edges]`, `[frame for frame in clip]`. */
const NO_KEYWORD = '(?!(for|if|in|is|as|or|and|not)\\s)'
const WHOLE = new RegExp(`^((${REF}+|frame)\\s+${NO_KEYWORD}\\p{L}|end of frame)`, 'u')

function withoutForgeries(text: string, forgery: RegExp, standIn: (bracket: string) => string = () => '('): string {
  return text.replace(BRACKET, (bracket, at: number) => {
    const following = text.slice(at + 1, at + LOOKAHEAD_CHARS)
    const read = following.normalize('NFKD').replace(UNSEEN, '')
    const isPadded = read.length < 12 && following.length > LOOKAHEAD_CHARS / 2
    return forgery.test(read) || isPadded ? standIn(bracket) : bracket
  })
}

/** For a piece of a view, where the rest of a forgery may follow in another piece. */
export function defuse(pageText: string): string {
  return withoutForgeries(pageText, OPENING)
}

/** For text that stands alone, such as a title or code. `list[e1]` stays as it is. */
export function defuseWhole(pageText: string): string {
  return withoutForgeries(pageText, WHOLE)
}

/** For a value that may be written back. JSON's own escape hides the bracket, and loses nothing. */
export function defusedJson(value: string): string {
  const escaped = (bracket: string): string => `\\u${bracket.charCodeAt(0).toString(16).padStart(4, '0')}`
  return withoutForgeries(JSON.stringify(value), WHOLE, escaped)
}
