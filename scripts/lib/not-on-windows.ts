/** For what registers scratch browsers. On Windows each would take the registry keys from the user's own install. */
export function refuseWindows(what: string): void {
  if (process.platform === 'win32') throw new Error(`${what} do not run on Windows. Use WSL for them.`)
}
