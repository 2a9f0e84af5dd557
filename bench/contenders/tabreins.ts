import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { type Contender, pick, type Session } from '../contender.ts'
import { IMAGE, McpClient } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import type { Stage } from '../stage.ts'

/** The loads also call tools that no peer has. */
export type OurSession = Session & { call(tool: string, args: object): Promise<string> }

type Call = (tool: string, args: Record<string, unknown>) => Promise<string>

function routesBy(callTool: Call, folder: string): Omit<OurSession, 'close'> {
  let tabId: string | undefined
  const call = (tool: string, args: object = {}): Promise<string> => callTool(tool, { tabId, ...args })
  async function open(url: string, observe?: string): Promise<string> {
    const text = await call('open', { url, observe })
    tabId ??= pick(text, /\b(t\d+[a-z]{3})\b/)
    return text
  }
  function send(selectorOf: (id: string, label: string) => string): Promise<string> {
    const fills = FORM_FIELDS.map(({ id, label, value }) => ({ tool: 'fill', selector: selectorOf(id, label), value }))
    return call('batch', {
      steps: [...fills, { tool: 'click', selector: selectorOf('send', 'Send') }],
      observe: '#out',
    })
  }
  return {
    call,
    open: async (url) => void (await open(url, 'h1')),
    first: async (url) => [await open(url)],
    click: async (selector) => [await call('click', { selector, observe: '#out' })],
    async form(): Promise<string[]> {
      const view = await call('inspect')
      return [view, await send((_id, label) => pick(view, new RegExp(`\\[(e\\d+) \\w+ "?${label}`)))]
    },
    knownForm: async () => [await send((id) => `#${id}`)],
    look: async () => [await call('inspect')],
    find: async (query) => [await call('inspect', { query })],
    extract: { file: join(folder, 'rows.csv'), run: async () => [await call('extract', { saveAs: 'rows.csv' })] },
    screenshot: async () => [await call('screenshot')],
  }
}

export async function startTabreins(
  { cli, folder, executable }: Stage,
  flags: string[] = [],
): Promise<OurSession & { pid: number }> {
  const env = { TABREINS_HOME: folder, TABREINS_BROWSER: executable }
  const mcp = await McpClient.start({ command: process.execPath, args: [cli, 'mcp', ...flags], env, cwd: folder })
  const routes = routesBy((tool, args) => mcp.call(tool, args), folder)
  return { ...routes, pid: mcp.pid, toolList: () => mcp.toolList(), close: () => mcp.close() }
}

export const TABREINS: Contender = { name: 'tabreins', kind: 'ours', start: startTabreins }

/** The build of another checkout, such as the last release's. */
export const OTHER_BUILD: Contender = { ...TABREINS, name: 'other build' }

/** A process for each call, as SKILL.md has an agent do it. */
export const TABREINS_CLI: Contender = {
  name: 'tabreins CLI',
  kind: 'other',
  async start({ cli, folder }): Promise<Session> {
    const run = async (...words: string[]): Promise<string> =>
      (await promisify(execFile)(process.execPath, [cli, ...words], { env: { TABREINS_HOME: folder }, cwd: folder }))
        .stdout
    const call: Call = (tool, { tabId, url, selector, steps, ...rest }) => {
      const positional = [tool === 'open' ? url : tabId, selector, steps && JSON.stringify(steps)]
      const flags = Object.entries(tool === 'open' ? { tabId, ...rest } : rest).flatMap(([name, value]) =>
        value === undefined ? [] : `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`,
      )
      return run(tool, ...positional.filter(Boolean).map(String), ...flags)
    }
    const routes = routesBy(call, folder)
    return {
      ...routes,
      async screenshot(): Promise<string[]> {
        const text = await routes.call('screenshot', { saveAs: 'shot.png' })
        return [text, (await readFile(join(folder, 'shot.png'))).includes('PNG') ? IMAGE : '']
      },
      close: async () => void (await run('end')),
    }
  },
}
