import { release } from 'node:os'
import type { Machine } from './browsers.ts'

// Places in which the browser is not where this program is.

export function isWsl({ platform, env }: Machine, kernel: string = release()): boolean {
  return platform === 'linux' && (env.WSL_DISTRO_NAME !== undefined || /microsoft/i.test(kernel))
}

/** cmd looks for a program in its working folder first, so it must not start in a project. */
export const IN_WSL: { cause: string; fix: string } = {
  cause: 'This is WSL, and a browser on Windows cannot start a host in it.',
  fix: 'Install tabreins on Windows too, and run `tabreins setup` there. Here, set TABREINS_VIA="cd /mnt/c && cmd.exe /d /c tabreins relay".',
}

/** What a packaged Windows app writes to AppData goes to a private store, which shows in the folder's real path. */
export function isInAppPackage(typed: string, real: string): boolean {
  const store = /\\Packages\\[^\\]+\\LocalCache\\/i
  return store.test(real) && !store.test(typed)
}
