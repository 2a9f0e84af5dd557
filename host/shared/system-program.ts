/** One of Windows' own programs. */
export function systemProgram(name: string, env: NodeJS.ProcessEnv = process.env): string {
  return `${env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows'}\\System32\\${name}`
}
