export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** One word of a command that the user will paste into this system's shell. */
export function quoteArgument(word: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? `"${word}"` : quoteForShell(word)
}
