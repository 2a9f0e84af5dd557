import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { DESKTOP_PREVIEW } from '../../host/client/mcp/presets.ts'
import { INSTRUCTIONS } from '../../host/shared/instructions.ts'
import { listTools } from '../../host/shared/tool-list.ts'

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

test('annotations tell reading from acting', () => {
  expect(tools.inspect.annotations).toEqual({ readOnlyHint: true })
  expect(tools.click.annotations).toEqual({ readOnlyHint: false, destructiveHint: true })
})

test('the list and the instructions stay within their budgets', () => {
  expect(countTokens(JSON.stringify(listTools()))).toBeLessThan(3_200)
  expect(INSTRUCTIONS.length).toBeLessThanOrEqual(2_000)
  expect(DESKTOP_PREVIEW.instructions.length).toBeLessThanOrEqual(2_000)
})
