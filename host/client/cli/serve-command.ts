import { once } from 'node:events'
import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { createInterface } from 'node:readline'
import type { Duplex } from 'node:stream'
import { type CommandNews, commandRequestSchema } from '../../../protocol/command-link.ts'
import { parseJson } from '../../shared/json.ts'
import { callTool } from './run-tool.ts'
import { parseToolCommand } from './tool-commands.ts'

/** In a host: runs one subcommand for shortcut.ts. It closes without a word on whatever needs the command's own process. */
export async function serveCommand(stream: Duplex): Promise<void> {
  const interrupt = new AbortController()
  const lines = createInterface({ input: stream }).on('error', () => {})
  stream.on('close', () => interrupt.abort())
  const first = new Promise<string>((resolve) =>
    lines.once('line', (line) => {
      lines.on('line', () => interrupt.abort())
      resolve(line)
    }),
  )
  lines.on('close', () => interrupt.abort())
  const tell = (news: CommandNews): Promise<void> =>
    new Promise((resolve, reject) =>
      stream.write(`${JSON.stringify(news)}\n`, (error) => (error ? reject(error) : resolve())),
    )
  try {
    const line = await Promise.race([first, once(interrupt.signal, 'abort').then(() => '')])
    const { words, userHome, ...shell } = commandRequestSchema.parse(parseJson(line))
    const command = await parseToolCommand(words)
    // The host must see the folders as the command does. It starts no program for it, since it lacks its variables.
    await realpath(shell.workingDirectory)
    if (!command || command.flags.launch || command.flags.via !== undefined || userHome !== homedir()) return
    const done = await callTool(
      command,
      { ...shell, via: '' },
      {
        signal: interrupt.signal,
        beforeSending: (call) => tell({ sending: { call, json: command.flags.json } }),
        onProgress: (progress) => void tell({ progress }).catch(() => {}),
      },
    )
    await tell({ done })
  } finally {
    stream.end()
  }
}
