/** The ref that a selector is, also as models copy it from a result: `e12`, `[e12]`, `ref=e12`, `@e12`. */
export function refIn(selector: string): string | undefined {
  return /^\s*\[?(?:ref\s*=\s*|@)?(e\d+)(?:\]|\s[a-z]+(?:\s".*)?\])?\s*$/.exec(selector)?.[1]
}
