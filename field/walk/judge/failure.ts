/** `expired` is counted apart, and has no target: a notice that the result showed has gone by its own timer. */
export const KINDS = ['unlisted', 'unusable', 'unsettled', 'incomplete', 'needless', 'timeout', 'expired'] as const
export type Kind = (typeof KINDS)[number]

export type Failure = {
  kind: Kind
  why: string
  /** The element at fault, where that is not the step's own. */
  html?: string
}

/** Letters and digits alone, so that a text is found however a result has spaced, escaped or marked it. */
export function squeeze(text: string): string {
  return text
    .replace(/\\[nt]/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase()
}

/** A result may cut a long text, so only its start is looked for. */
const SOUGHT_CHARS = 40
const LEAST_CHARS = 3

/** Those of `texts` that `told` does not have. Very short ones prove nothing, and are passed over. */
export function untold(texts: string[], told: string): string[] {
  const all = squeeze(told)
  return texts.filter((text) => {
    const sought = squeeze(text).slice(0, SOUGHT_CHARS)
    return sought.length >= LEAST_CHARS && !all.includes(sought)
  })
}
