import { readFileSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { DESKTOP_PREVIEW } from '../../host/client/mcp/presets.ts'
import { INSTRUCTIONS } from '../../host/shared/instructions.ts'
import { listTools } from '../../host/shared/tool-list.ts'
import { STEP_TOOLS } from '../../protocol/tools/index.ts'

const tools = Object.fromEntries(listTools().map((tool) => [tool.name, tool]))

test('schemas use nothing that a model provider would refuse', () => {
  expect(JSON.stringify(tools)).not.toMatch(/\$schema|\$ref|anyOf|oneOf|allOf|exclusiveM|"type":\[|\d{7}/)
})

test('a schema gives types, limits and what is required', () => {
  expect(tools.click.inputSchema).toMatchObject({
    required: ['tabId', 'selector'],
    properties: {
      count: { type: 'integer', maximum: 25 },
      modifiers: { items: { enum: ['ctrl', 'shift', 'alt', 'meta'] } },
    },
  })
})

test("a batch step is one flat object with every step tool's arguments", () => {
  const { properties, required } = tools.batch.inputSchema.properties.steps.items
  expect(required).toEqual(['tool'])
  expect(Object.keys(properties)).toEqual(
    expect.arrayContaining(['selector', 'value', 'key', 'text', 'deltaY', 'timeoutMs']),
  )
  expect(properties.tabId).toBeUndefined()
})

const READ_ONLY = { readOnlyHint: true }
const HARMLESS = { readOnlyHint: false, destructiveHint: false }
const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true }

test('every tool is annotated with the worst that it can do', () => {
  const each = (names: string, annotations) => Object.fromEntries(names.split(' ').map((name) => [name, annotations]))
  expect(Object.fromEntries(listTools().map(({ name, annotations }) => [name, annotations]))).toEqual({
    ...each('list_tabs list_frames inspect observe read wait_for logs ask_user audit', READ_ONLY),
    ...each('open open_file open_server reload go resize hover scroll mock', HARMLESS),
    ...each('close_tab screenshot click press_key fill type select drag upload point batch', DESTRUCTIVE),
    ...each('extract download edit_text storage page_tool save_flow run_flow', DESTRUCTIVE),
  })
})

test('a screenshot, which can replace a file, is not read-only under the preset either', () => {
  const screenshot = DESKTOP_PREVIEW.listTools().find(({ name }) => name === 'screenshot_desktop_preview')
  expect(screenshot.annotations).toEqual(DESTRUCTIVE)
})

test('step tools agree on the type of an argument that they share, since a step publishes it once', () => {
  const { properties } = tools.batch.inputSchema.properties.steps.items
  for (const tool of STEP_TOOLS) {
    const { tabId: _, ...own } = tools[tool].inputSchema.properties
    expect(properties, tool).toMatchObject(own)
  }
})

test('the list and the instructions stay within their budgets', () => {
  const readByModels = listTools().map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))
  expect(countTokens(JSON.stringify(readByModels))).toBeLessThanOrEqual(3_700)
  expect(readFileSync(new URL('../../CONTRIBUTING.md', import.meta.url), 'utf8')).toContain('budget of 3,700 tokens')
  expect(INSTRUCTIONS.length).toBeLessThanOrEqual(2_000)
  expect(DESKTOP_PREVIEW.instructions.length).toBeLessThanOrEqual(2_000)
})
