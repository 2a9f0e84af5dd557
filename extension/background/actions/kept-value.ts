type Edit = { before: string; expected: string; actual: string; isEditor: boolean }

function essence(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()
}

/** The number in a text such as "$1,200.50", if that is all it is. */
function amountIn(text: string): number | undefined {
  const bare = text.replace(/[\p{Sc}%\s]|,(?=\d{3}\b)/gu, '')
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
  return actual === before || kept === '' || wasAddedToOld
}
