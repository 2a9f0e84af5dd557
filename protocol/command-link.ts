import { z } from 'zod'
import type { Progress } from './browser-link.ts'
import type { Call } from './tools/index.ts'

// Between the `tabreins` command and a host of the same release, which runs a tool's subcommand for it. Each message is
// one line of JSON. The command sends its request, and any further line to cancel.

export const commandRequestSchema = z.object({
  words: z.array(z.string()),
  workingDirectory: z.string(),
  userHome: z.string(),
  temporaryFolder: z.string(),
})
export type CommandRequest = z.infer<typeof commandRequestSchema>

/** The call goes to the browser only after `sending`. If the link closes before that, the command does its work itself. */
export type CommandNews = {
  sending?: { call: Call; json?: boolean }
  progress?: Progress
  done?: { text: string; exitCode: number }
}
