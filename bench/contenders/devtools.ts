import { join } from 'node:path'
import { type Contender, pick, type Session } from '../contender.ts'
import { peerFile } from '../install-peers.ts'
import { McpClient } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import type { Stage } from '../stage.ts'
import { FORM_SCRIPT, OUTCOME_SCRIPT, ROWS_SCRIPT } from './scripts.ts'

const SERVER = 'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js'

function uidOf(view: string, role: string, name: string): string {
  return pick(view, new RegExp(`uid=(\\S+) ${role} "${name}`))
}

async function start({ cdpUrl, folder }: Stage): Promise<Session> {
  const mcp = await McpClient.start({
    command: process.execPath,
    args: [peerFile(SERVER), '--wsEndpoint', cdpUrl, '--no-usage-statistics', '--no-performance-crux'],
    env: { HOME: folder, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    cwd: folder,
  })
  const call = (tool: string, args: object = {}): Promise<string> => mcp.call(tool, { pageId: 1, ...args })
  const evaluate = (script: string, filePath?: string): Promise<string> =>
    call('evaluate_script', { function: `() => ${script}`, waitForStableDom: false, filePath })
  const file = join(folder, 'rows.json')
  return {
    open: async (url) => void (await call('navigate_page', { url })),
    first: async (url) => [await call('navigate_page', { url }), await call('take_snapshot')],
    target: async (_id, name) => uidOf(await call('take_snapshot'), 'button', name),
    click: async (uid, awaited) => [
      await call('click', { uid }),
      await (awaited ? call('wait_for', { text: [awaited] }) : evaluate(OUTCOME_SCRIPT)),
    ],
    async form(): Promise<string[]> {
      const view = await call('take_snapshot')
      const elements = FORM_FIELDS.map(({ label, value }) => ({ uid: uidOf(view, 'textbox', label), value }))
      return [
        view,
        await call('fill_form', { elements }),
        await call('click', { uid: uidOf(view, 'button', 'Send') }),
        await evaluate(OUTCOME_SCRIPT),
      ]
    },
    knownForm: async () => [await evaluate(FORM_SCRIPT)],
    look: async () => [await call('take_snapshot')],
    extract: { file, run: async () => [await evaluate(ROWS_SCRIPT, file)] },
    screenshot: async () => [await call('take_screenshot')],
    toolList: () => mcp.toolList(),
    close: () => mcp.close(),
  }
}

export const DEVTOOLS: Contender = { name: 'chrome-devtools-mcp', kind: 'mcp', start }
