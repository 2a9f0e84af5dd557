import { readFile } from 'node:fs/promises'
import { expect, test } from 'vitest'
import { TOOL_REFERENCE_FILE, toolReference } from '../../scripts/lib/tool-reference.ts'

test('docs/tools.md says what the declarations say', async () => {
  expect(await readFile(TOOL_REFERENCE_FILE, 'utf8'), 'Run `npm run docs`').toBe(toolReference())
})
