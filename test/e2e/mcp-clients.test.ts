import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

test("Gemini CLI's own argument is passed over", async ({ open, site }) => {
  const tab = await open('<button onclick="saw(1)">Go</button>')
  await tab.ok('click', { selector: 'button', wait_for_previous: true })
  expect(await site.seen()).toEqual([1])
})

test("a server that is started in / takes the client's first root as its project", async ({ home }) => {
  await writeFile(join(home.project, 'a.html'), '<h1>Heron</h1>')
  const client = new Client({ name: 'editor', version: '1' }, { capabilities: { roots: {} } })
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(home.project).href }] }))
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [home.cli, 'mcp'], env: home.env, cwd: '/' }),
  )
  onTestFinished(() => client.close())
  const { content } = await client.callTool({ name: 'open_file', arguments: { path: 'a.html' } })
  expect(content[0].text).toContain('Heron')
})
