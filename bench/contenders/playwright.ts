import { join } from 'node:path'
import { type Contender, pick, type Session } from '../contender.ts'
import { peerFile } from '../install-peers.ts'
import { McpClient } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import type { Stage } from '../stage.ts'
import { ROWS_SCRIPT } from './scripts.ts'

async function start({ cdpUrl, folder }: Stage, flags: string[]): Promise<Session> {
  const args = [peerFile('@playwright/mcp/cli.js'), '--cdp-endpoint', cdpUrl, ...flags]
  const mcp = await McpClient.start({ command: process.execPath, args, env: { HOME: folder }, cwd: folder })
  const readOutcome = (): Promise<string> => mcp.call('browser_snapshot', { target: '#out' })
  const file = join(folder, 'rows.json')
  return {
    open: async (url) => void (await mcp.call('browser_navigate', { url })),
    first: async (url) => [await mcp.call('browser_navigate', { url }), await mcp.call('browser_snapshot')],
    async click(target, awaited): Promise<string[]> {
      const texts = [await mcp.call('browser_click', { target }), await readOutcome()]
      if (!awaited || texts[1]?.includes(awaited)) return texts
      return [...texts, await mcp.call('browser_wait_for', { text: awaited })]
    },
    async form(): Promise<string[]> {
      const view = await mcp.call('browser_snapshot')
      const refOf = (role: string, name: string): string => pick(view, new RegExp(`${role} "${name}".*?\\[ref=(\\w+)`))
      const fields = FORM_FIELDS.map(({ label, value }) => ({
        name: label,
        type: 'textbox',
        target: refOf('textbox', label),
        value,
      }))
      return [
        view,
        await mcp.call('browser_fill_form', { fields }),
        await mcp.call('browser_click', { target: refOf('button', 'Send') }),
        await readOutcome(),
      ]
    },
    async knownForm(): Promise<string[]> {
      const fills = FORM_FIELDS.map(({ id, value }) => `await page.fill('#${id}', '${value}');`).join('')
      const code = `async (page) => { ${fills} await page.click('#send'); return page.textContent('#out') }`
      return [await mcp.call('browser_run_code_unsafe', { code })]
    },
    look: async () => [await mcp.call('browser_snapshot')],
    find: async (text) => [await mcp.call('browser_find', { text })],
    extract: {
      file,
      run: async () => [await mcp.call('browser_evaluate', { function: `() => ${ROWS_SCRIPT}`, filename: file })],
    },
    screenshot: async () => [await mcp.call('browser_take_screenshot', { scale: 'css' })],
    toolList: () => mcp.toolList(),
    close: () => mcp.close(),
  }
}

export const PLAYWRIGHT: Contender = { name: 'Playwright MCP', kind: 'mcp', start: (stage) => start(stage, []) }

export const PLAYWRIGHT_TUNED: Contender = {
  name: 'Playwright MCP, tuned',
  kind: 'mcp',
  start: (stage) => start(stage, ['--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none']),
}
