import { expect, test } from 'vitest'
import { brokenRules } from '../../scripts/lib/import-rules.ts'

test.each([
  ['protocol/a.ts', "import { join } from 'node:path'", 'only package is zod'],
  ['protocol/a.ts', "import type { A } from '../host/a.ts'", 'only its own files'],
  ['host/mcp/a.ts', "export * from '../../extension/content/a.ts'", 'only its own files'],
  ['extension/sidepanel/a.tsx', "await import('../background/a.ts'); <p />", 'only its own files'],
  ['extension/background/browser/a.ts', "import { a } from '../../content/main.ts'", 'only its own files'],
  ['extension/content/a.ts', "import 'fs'", 'only host/'],
  ['extension/background/tools/fill.ts', "import { click } from './click.ts'", 'another tool'],
  ['extension/background/tools/fill.ts', 'chrome.debugger.attach({})', 'chrome.debugger'],
  ['extension/background/a.ts', 'browser.scripting.executeScript({})', 'chrome.scripting'],
  ['extension/background/a.ts', 'const { scripting } = chrome', 'chrome.scripting'],
])('%s may not say %s', (file, source, reason) => {
  expect(brokenRules(file, source)).toEqual([expect.stringContaining(reason)])
})

test.each([
  ['host/mcp/a.ts', "import '../../protocol/a.ts'; import '../b.ts'; import 'node:fs'"],
  ['extension/background/tools/index.ts', "import { click } from './click.ts'"],
  ['extension/background/browser/a.ts', "import file from '../../content/main.ts?iife'; chrome.debugger.attach({})"],
  ['extension/background/a.ts', '// chrome.debugger is elsewhere'],
])('%s may say %s', (file, source) => {
  expect(brokenRules(file, source)).toEqual([])
})
