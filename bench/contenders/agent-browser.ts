import { execFile } from 'node:child_process'
import { chmod, mkdtemp, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { type Contender, pick, type Session } from '../contender.ts'
import { peerFile } from '../install-peers.ts'
import { IMAGE, McpClient } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import type { Stage } from '../stage.ts'
import { FORM_SCRIPT, ROWS_SCRIPT } from './scripts.ts'

const BINARY = peerFile(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`)

type Daemon = { env: Record<string, string>; cwd: string; end(): Promise<void> }

/** Its first command starts a daemon, which outlives the client. */
async function placeForDaemon({ cdpUrl, folder }: Pick<Stage, 'cdpUrl' | 'folder'>): Promise<Daemon> {
  await chmod(BINARY, 0o755)
  const cwd = await mkdtemp(join(folder, 'd'))
  return {
    cwd,
    env: { HOME: cwd, AGENT_BROWSER_CDP: cdpUrl, AGENT_BROWSER_SOCKET_DIR: cwd, AGENT_BROWSER_NO_VERSION_CHECK: '1' },
    end: async () => void process.kill(Number(await readFile(join(cwd, 'default.pid'), 'utf8')), 'SIGKILL'),
  }
}

function refOf(view: string, role: string, name: string): string {
  return `@${pick(view, new RegExp(`${role} "${name} ?".*?ref=(\\w+)`))}`
}

type Batch = (...commands: string[][]) => Promise<string>

/** The routes that take one `batch` in place of several calls. */
function batched(batch: Batch, look: () => Promise<string>): Pick<Session, 'first' | 'click' | 'form' | 'knownForm'> {
  const readOutcome = ['get', 'text', '#out']
  function send(selectorOf: (id: string, role: string, label: string) => string): Promise<string> {
    const fills = FORM_FIELDS.map(({ id, label, value }) => ['fill', selectorOf(id, 'textbox', label), value])
    return batch(...fills, ['click', selectorOf('send', 'button', 'Send')], readOutcome)
  }
  return {
    first: async (url) => [await batch(['open', url], ['snapshot'])],
    click: async (selector, text) => [
      await batch(['click', selector], ...(text ? [['wait', '--text', text]] : []), readOutcome),
    ],
    async form(): Promise<string[]> {
      const view = await look()
      return [view, await send((_id, role, label) => refOf(view, role, label))]
    },
    knownForm: async () => [await send((id) => `#${id}`)],
  }
}

/** Its `batch` tool is off by default, and comes with the debug profile. */
async function startMcp(stage: Stage, withBatch: boolean): Promise<Session> {
  const { env, cwd, end } = await placeForDaemon(stage)
  const mcp = await McpClient.start({
    command: BINARY,
    args: ['mcp', ...(withBatch ? ['--tools', 'core,debug'] : [])],
    env,
    cwd,
  })
  const call = (tool: string, args: Record<string, unknown> = {}): Promise<string> =>
    mcp.call(`agent_browser_${tool}`, args)
  const look = (): Promise<string> => call('snapshot', { interactive: false })
  return {
    open: async (url) => void (await call('open', { url })),
    first: async (url) => [await call('open', { url }), await look()],
    click: async (selector, text) => [
      await call('click', { selector }),
      await (text ? call('wait_for_text', { text }) : call('get_text', { selector: '#out' })),
    ],
    async form(): Promise<string[]> {
      const view = await call('snapshot')
      const texts = [view]
      for (const { label, value } of FORM_FIELDS)
        texts.push(await call('fill', { selector: refOf(view, 'textbox', label), text: value }))
      texts.push(await call('click', { selector: refOf(view, 'button', 'Send') }))
      return [...texts, await call('get_text', { selector: '#out' })]
    },
    knownForm: async () => [await call('eval', { script: FORM_SCRIPT })],
    look: async () => [await look()],
    screenshot: async () => [await call('screenshot')],
    toolList: () => mcp.toolList(),
    close: () => mcp.close().then(end),
    ...(withBatch &&
      batched(
        (...commands) => call('batch', { commands }),
        () => call('snapshot'),
      )),
  }
}

export type CommandLine = Daemon & { run(...args: string[]): Promise<string>; batch: Batch }

export async function commandLine(stage: Pick<Stage, 'cdpUrl' | 'folder'>): Promise<CommandLine> {
  const { env, cwd, end } = await placeForDaemon(stage)
  const run = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(BINARY, args, { env, cwd, maxBuffer: 2 ** 26 })).stdout
  const batch: Batch = (...commands) => run('batch', ...commands.map((words) => `'${words.join("' '")}'`))
  return { env, cwd, end, run, batch }
}

async function startCli(stage: Stage): Promise<Session> {
  const { cwd, end, run, batch } = await commandLine(stage)
  const file = join(cwd, 'rows.json')
  return {
    open: async (url) => void (await run('open', url)),
    ...batched(batch, () => run('snapshot', '-i')),
    look: async () => [await run('snapshot')],
    // A shell would send the output to the file.
    extract: { file, run: async () => writeFile(file, await run('eval', ROWS_SCRIPT)).then(() => ['']) },
    async screenshot(): Promise<string[]> {
      const text = await run('screenshot', 'shot.png')
      return [text, (await stat(join(cwd, 'shot.png'))).size > 0 ? IMAGE : '']
    },
    close: end,
  }
}

export const AGENT_BROWSER_MCP: Contender = {
  name: 'agent-browser MCP',
  kind: 'mcp',
  start: (stage) => startMcp(stage, false),
}
export const AGENT_BROWSER_TUNED: Contender = {
  name: 'agent-browser MCP, batch',
  kind: 'mcp',
  start: (stage) => startMcp(stage, true),
}
export const AGENT_BROWSER_CLI: Contender = { name: 'agent-browser CLI', kind: 'other', start: startCli }
