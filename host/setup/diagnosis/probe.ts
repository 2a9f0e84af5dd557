import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { tmpdir } from 'node:os'
import { stripVTControlCharacters } from 'node:util'
import { messageOf } from '../../../protocol/errors.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { systemCode } from '../../shared/system-error.ts'

const ANSWER_MS = 10_000
const KEPT_CHARS = 8_000
const SHOWN_CHARS = 300

/** All that a browser or an MCP client can be relied on to pass. */
function bareEnvironment(): NodeJS.ProcessEnv {
  const { HOME, SystemRoot, ComSpec } = process.env
  return process.platform === 'win32' ? { SystemRoot, ComSpec } : { HOME, PATH: '/usr/bin:/bin' }
}

/** Node puts the source line before an error, and the stack after it. */
function gistOf(output: string): string {
  const text = stripVTControlCharacters(output)
  return clip(foldSpace(/^\w*Error\b.*/m.exec(text)?.[0] ?? text), SHOWN_CHARS)
}

/** Starts one of our scripts as a browser would, and gives what `ask` gets from it. Rejects with how it failed. */
export async function probeScript<Answer>(
  script: string,
  args: string[],
  ask: (child: ChildProcessWithoutNullStreams) => Promise<Answer>,
): Promise<Answer> {
  // Only a shell starts a batch file.
  const shell = process.platform === 'win32'
  const child = spawn(shell ? `"${script}" ${args.join(' ')}` : script, shell ? [] : args, {
    shell,
    cwd: tmpdir(),
    env: bareEnvironment(),
    windowsHide: true,
  })
  let output = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(0, KEPT_CHARS)
  })
  child.stdin.on('error', () => {})
  let timer: NodeJS.Timeout | undefined
  const failure = new Promise<never>((_resolve, reject) => {
    const fail = (how: string): void => reject(new Error(output.trim() ? `${how}: ${gistOf(output)}` : how))
    child.on('error', (error) => fail(`cannot be run (${systemCode(error) ?? messageOf(error)})`))
    child.on('close', (code, signal) => fail(`ended with ${signal ?? `exit code ${code}`}`))
    timer = setTimeout(() => fail(`did not answer within ${ANSWER_MS / 1000} seconds`), ANSWER_MS)
  })
  try {
    return await Promise.race([ask(child), failure])
  } finally {
    clearTimeout(timer)
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
    child.kill()
  }
}
