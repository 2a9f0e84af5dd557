import type { Call } from '../link/handlers.ts'

// The worker keeps a secret from a site that was never given it. If the page shows it anyway, we cannot mask it, and a
// short read or a search would give it away in pieces. So the worker gets the text around, and looks for it there.

export const EXCERPT_CHARS: number = 600
const MOST_EXCERPTS = 40

export function wantsExcerpt({ excerpts }: Call): boolean {
  return excerpts !== undefined && excerpts.length < MOST_EXCERPTS
}

export function addExcerpt(call: Call, text: string, start: number, end: number): void {
  if (wantsExcerpt(call))
    call.excerpts?.push(text.slice(Math.max(0, start - EXCERPT_CHARS), end + EXCERPT_CHARS).toWellFormed())
}

/** Adds the text around each place where `words` stand, in any letter case. */
export function addExcerptsAround(call: Call, text: string, words: string): void {
  if (!wantsExcerpt(call) || !words) return
  const [haystack, needle] = [text.toLowerCase(), words.toLowerCase()]
  // One excerpt serves for all the matches in a stretch.
  const stretch = needle.length + EXCERPT_CHARS
  for (
    let at = haystack.indexOf(needle);
    at >= 0 && wantsExcerpt(call);
    at = haystack.indexOf(needle, at + EXCERPT_CHARS)
  )
    addExcerpt(call, text, at, at + stretch)
}
