/** Names are compared in this form, so that `--browser "My Work"` finds `my-work`. */
export function foldBrowserName(typed: string): string {
  return typed.normalize().trim().toLowerCase().replace(/\s+/g, '-')
}

/** Such a name needs no quotes in a shell, and cannot be taken for a flag. */
export function isBrowserName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,39}$/u.test(name)
}
