import { isAbsolute, join, resolve } from 'node:path'
import which from 'which'

/** A program's whole path. A bare name is looked for in `folders` alone: Windows would try the working folder first. */
export async function findProgram(command: string, folders: string[], cwd: string = '.'): Promise<string | undefined> {
  const places = /[/\\]/.test(command)
    ? [resolve(cwd, command)]
    : folders.filter(isAbsolute).map((folder) => join(folder, command))
  for (const place of command ? places : []) {
    const found = await which(place, {
      nothrow: true,
      pathExt: process.platform === 'win32' ? '.exe;.com;.cmd;.bat' : undefined,
    })
    if (found) return found
  }
  return undefined
}
