// Loading the command line takes longer than a click. So a running host is offered the command first.

import { runInHost } from '../client/cli/shortcut.ts'

// A reader such as `head` may stop early.
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => process.exit(code === 'EPIPE' ? 0 : 1))

void runInHost(process.argv.slice(2)).then(
  async (hasRun) => hasRun || (await import('../commands/program.ts')).runProgram(),
)
