import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { createInterface } from 'node:readline'
import type { Duplex } from 'node:stream'
import { type CommandNews, commandRequestSchema } from '../../../protocol/command-link.ts'
import { parseCall } from '../../../protocol/tools/parse-call.ts'
import { parseJson } from '../../shared/json.ts'
import type { CallControls } from '../../transport/open-calls.ts'
import { callTool, present } from './run-tool.ts'
import { parseToolCommand } from './tool-commands.ts'

/**
 * In a host: runs one subcommand for shortcut.ts. If anything keeps it from sending the call, it closes without a word,
 * and the command finds out for itself.
 */
export async function serveCommand(stream: Duplex): Promise<void> {
  const reader = createInterface({ input: stream }).on('error', () => {})
  stream.on('close', () => reader.close())
  const lines = reader[Symbol.asyncIterator]()
  const tell = (news: CommandNews): unknown => stream.write(`${JSON.stringify(news)}\n`)
  try {
    const { words, userHome, workingDirectory } = commandRequestSchema.parse(
      parseJson((await lines.next()).value ?? ''),
    )
    const command = await parseToolCommand(words)
    if (!command || command.flags.launch || command.flags.via !== undefined || userHome !== homedir()) return
    const { tool, args, flags } = command
    // Each of these throws if the command is better placed to answer.
    parseCall(tool, args)
    await realpath(workingDirectory)

    const interrupt = new AbortController()
    let isSent = false
    const controls: CallControls = {
      signal: interrupt.signal,
      onProgress: (progress) => tell({ progress }),
      async beforeSending(call, { pid }): Promise<void> {
        if (pid !== process.pid) throw new Error('The conversation is in another host.')
        tell({ sending: { call, json: flags.json } })
        if ((await lines.next()).done) throw new Error('The command has gone.')
        isSent = true
        const cancel = (): void => interrupt.abort()
        lines.next().then(cancel, cancel)
      },
    }
    const reply = await callTool(command, controls, { workingDirectory, via: '', startsNoHost: true })
    if (!isSent) return
    const hasPicture = reply.imageData !== undefined && !reply.result.image?.path
    tell(hasPicture ? { reply } : { done: await present(reply, tool, flags) })
  } finally {
    stream.end()
  }
}
