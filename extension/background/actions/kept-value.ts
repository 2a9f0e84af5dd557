type Edit = { before: string; expected: string; actual: string; isEditor: boolean }

/** Letters and digits, and the symbols that are no mere punctuation: those in A+, A-, C#, <5 and an emoji. */
const MEANINGFUL = /[\p{L}\p{N}<>\p{So}]|(?<=\p{L}[+#*-]{0,3})[+#*-](?![+#*-]{0,3}[\p{L}\p{N}_])/gu

function essence(text: string): string {
  return (text.match(MEANINGFUL) ?? []).join('').toLowerCase()
}

function lettersIn(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}

function isSubsequence(part: string, whole: string): boolean {
  let found = 0
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[found]) found++
  return found >= part.length
}

/** The number in a text such as "$1,200.50" or "1,5 €", if that is all it is. */
function amountIn(text: string): number | undefined {
  const bare = text.replace(/[\p{Sc}%\s]|,(?=\d{3}\b)/gu, '').replace(/,(?=\d\d?$)/, '.')
  return /^-?\d{1,15}(\.\d+)?$/.test(bare) ? Number(bare) : undefined
}

/** Tells a value that the page discarded from one that it only put in its own format. */
export function wasNotKept({ before, expected, actual, isEditor }: Edit): boolean {
  const [wantedAmount, keptAmount] = [amountIn(expected), amountIn(actual)]
  if (!isEditor && wantedAmount !== undefined && keptAmount !== undefined) {
    return wantedAmount !== keptAmount && actual === before
  }
  const [old, wanted, kept] = [essence(before), essence(expected), essence(actual)]
  // An emptied mask still shows its punctuation.
  if (kept === wanted) return wanted === '' && expected !== '' && actual === before
  const gainedCountryCode = actual.startsWith('+') && /^\d{7,}$/.test(wanted) && kept.endsWith(wanted)
  if (gainedCountryCode) return false
  const wasAddedToOld = isEditor && old !== '' && (kept === old + wanted || kept === wanted + old)
  const hasOtherSymbol = kept.length === wanted.length && lettersIn(kept) === lettersIn(wanted)
  return actual === before || kept === '' || wasAddedToOld || hasOtherSymbol
}

/** Many languages put points between thousands, and between a day and its month. */
function isWithPoints(expected: string, actual: string): boolean {
  const digits = /^\D*?(\d{1,3}(\.\d{3})+(?=(,0+)?\D*$)|0\d\.\d\d$)/.exec(actual)?.[1]
  return digits?.replaceAll('.', '') === expected.trim()
}

/** Whether the field kept only a part of the value, as one with a `maxlength` or a filter does. */
export function lostContent(expected: string, actual: string): boolean {
  if (isWithPoints(expected, actual)) return false
  const [wantedAmount, keptAmount] = [amountIn(expected), amountIn(actual)]
  if (wantedAmount !== undefined && keptAmount !== undefined) return wantedAmount !== keptAmount
  if (actual.length < expected.trim().length && expected.trim().startsWith(actual)) return true
  // A format may drop leading zeros and a country code.
  const withoutZeros = (text: string): string => essence(text.replace(/(?<!\d)0+(?=\d)/g, ''))
  const [wanted, kept] = [withoutZeros(expected), withoutZeros(actual)]
  const lostCountryCode = expected.trim().startsWith('+') && wanted.endsWith(kept) && wanted.length - kept.length <= 3
  const isShorter = kept.length < wanted.length && essence(actual).length < essence(expected).length
  return isShorter && !lostCountryCode && isSubsequence(kept, wanted)
}

/** As `lostContent`, for typing. Enter or a comma may send off what came before it, as in a chat or a list of tags. */
export function lostKeys(typed: string, entered: string): boolean {
  const last = typed.split(/[\r\n\t]/).at(-1) ?? ''
  const wasSentOff =
    entered !== '' && last.endsWith(entered.trim()) && /[,;\s]$/.test(last.slice(0, -entered.trim().length))
  return !wasSentOff && lostContent(last, entered.split('\n').at(-1) ?? '')
}
