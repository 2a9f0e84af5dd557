import { z } from 'zod'
import type { Progress } from './browser-link.ts'
import type { Reply } from './result.ts'
import type { Call } from './tools/index.ts'

// Between the `tabreins` command and a host of the same release, which runs a tool's subcommand for it. Each message is
// one line of JSON. The command sends its request, a second line to let the call go, and a third to cancel it.

export const commandRequestSchema = z.object({
  words: z.array(z.string()),
  workingDirectory: z.string(),
  userHome: z.string(),
})
export type CommandRequest = z.infer<typeof commandRequestSchema>

/** The command answers `sending` with its second line. If the link closes before that, it does its work itself. */
export type CommandNews = {
  sending?: { call: Call; json?: boolean }
  progress?: Progress
  /** In place of `done`, if it has a picture for the command's own temporary folder. */
  reply?: Reply
  done?: { text: string; exitCode: number }
}
