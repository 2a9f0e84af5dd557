import { expect, test } from 'vitest'
import { ARCHITECTURE, type Architecture } from '../../scripts/lib/architecture.ts'
import { brokenRules } from '../../scripts/lib/import-rules.ts'

const WORKER = 'extension/background'
const SAMPLE: Architecture = {
  parts: {
    protocol: {},
    host: {},
    field: { toolOver: ['bench'] },
    'extension/content': {},
    'extension/sidepanel': {},
    [WORKER]: {
      noCycles: true,
      entryPoints: ['worker.ts'],
      chromeDebugger: ['cdp'],
      chromeScripting: ['page'],
      debuggerCommands: ['cdp'],
      unmaskedCuts: ['cdp/exempt.ts'],
    },
  },
  layers: { [WORKER]: ['cdp', [['page', 'tabs'], 'link'], 'tools', 'worker.ts'] },
}

test.each([
  ['protocol/a.ts', "import { join } from 'node:path'", 'only package is zod'],
  ['protocol/a.ts', "import type { A } from '../host/a.ts'", 'only its own files'],
  ['host/mcp/a.ts', "export * from '../../extension/content/a.ts'", 'only its own files'],
  ['extension/sidepanel/a.tsx', "await import('../background/a.ts'); <p />", 'only its own files'],
  ['extension/sidepanel/a.ts', 'chrome.debugger.attach({})', 'chrome.debugger'],
  ['extension/content/a.ts', "import 'fs'", 'only host/'],
  ['field/a.ts', "import 'fs'; import '../bench/a.ts'; import '../extension/content/a.ts'", 'protocol/, bench/'],
])('%s may not say %s', (file, source, reason) => {
  expect(brokenRules({ [file]: source }, SAMPLE)).toEqual([expect.stringContaining(reason)])
})

test.each([
  ['page/a.ts', "import { a } from '../../content/main.ts'", 'only its own files'],
  ['tabs/a.ts', "import file from '../../content/main.ts?iife'", 'only its own files'],
  ['tools/fill.ts', "import { click } from './click.ts'", 'another tool'],
  ['cdp/a.ts', "import type { Tab } from '../tabs/tab.ts'", 'not a lower layer'],
  ['cdp/a.ts', "type Tab = import('../tabs/tab.ts').Tab", 'not a lower layer'],
  ['page/a.ts', "const load = () => import('../tabs/tab.ts')", 'not a lower layer'],
  ['link/a.ts', "export { a } from '../page/a.ts'", 'not a lower layer'],
  ['tabs/a.ts', "import { a } from '../link/a.ts'", 'not a lower layer'],
  ['cdp-extras/a.ts', '', 'in no layer'],
  ['tools/fill.ts', 'const a = () => chrome.debugger.attach({})', 'chrome.debugger'],
  ['page/a.ts', "const a = () => globalThis.chrome['debugger']", 'chrome.debugger'],
  ['cdp/a.ts', 'const a = () => browser.scripting.executeScript({})', 'chrome.scripting'],
  ['tabs/a.ts', 'const { scripting } = chrome', 'chrome.scripting'],
  ['tools/go.ts', "const a = () => tab.debugger.send('Page.navigate', {})", 'debugger command'],
  ['tools/go.ts', 'const a = () => relay(`Fetch.enable`)', 'debugger command'],
  ['tools/go.ts', 'class A { #session; a(name) { this.#session.send(name) } }', 'debugger command'],
  ['tools/go.ts', 'const a = (name) => other.sendEverywhere(name)', 'debugger command'],
  ['tabs/a.ts', 'let count = 0', 'on import'],
  ['tabs/a.ts', 'export let count = 0', 'on import'],
  ['tabs/a.ts', 'start()', 'on import'],
  ['tabs/a.ts', 'if (ready) start()', 'on import'],
  ['tabs/a.ts', "import './b.ts'", 'on import'],
  ['tabs/a.ts', 'export const loaded = chrome.storage.session.get()', 'on import'],
  ['tabs/a.ts', 'const source = fetch(url).then(read)', 'on import'],
  ['tabs/a.ts', 'const value = await load()', 'on import'],
  ['tabs/a.ts', 'const value = (async () => load())()', 'on import'],
  ['tabs/a.ts', 'class A { static timer = setInterval(tick) }', 'on import'],
  ['tabs/a.ts', "import { clip as short } from '../../../protocol/text.ts'", 'without a Redactor'],
  ['cdp/a.ts', "import * as text from '../../../protocol/text.ts'", 'without a Redactor'],
])('in the worker, %s may not say %s', (file, source, reason) => {
  expect(brokenRules({ [`${WORKER}/${file}`]: source }, SAMPLE)).toEqual([expect.stringContaining(reason)])
})

test.each([
  ['tools/index.ts', "import { click } from './click.ts'; import { a } from '../link/a.ts'"],
  ['tabs/a.ts', "import { a } from '../page/a.ts'; import { b } from '../cdp/b.ts'; import { c } from './c.ts'"],
  ['cdp/a.ts', 'const a = () => chrome.debugger.attach({})'],
  ['worker.ts', "import file from '../content/main.ts?iife'"],
  ['cdp/a.ts', "const a = () => session.send('Page.enable')"],
  ['tabs/a.ts', "const a = () => [session.on('Page.frameNavigated', note), port.send(message)]"],
  ['tabs/a.ts', '// chrome.debugger is elsewhere'],
  ['tabs/a.ts', 'const schema = z.object({}); class A { timer = setTimeout(tick) }'],
  ['worker.ts', 'let count = 0; start()'],
  ['tabs/a.ts', "import { foldSpace } from '../../../protocol/text.ts'"],
  ['cdp/exempt.ts', "import { clip } from '../../../protocol/text.ts'"],
])('in the worker, %s may say %s', (file, source) => {
  expect(brokenRules({ [`${WORKER}/${file}`]: source }, SAMPLE)).toEqual([])
})

test('a cycle is found through a type and a dynamic import, and two ways to one file are no cycle', () => {
  const files = (last: string) => ({
    [`${WORKER}/tabs/a.ts`]: "import { b } from './b.ts'; import { c } from './c.ts'",
    [`${WORKER}/tabs/b.ts`]: "import type { C } from './c.ts'",
    [`${WORKER}/tabs/c.ts`]: last,
  })
  expect(brokenRules(files(''), SAMPLE)).toEqual([])
  expect(brokenRules(files("const load = () => import('./a.ts')"), SAMPLE)).toEqual([
    expect.stringMatching(/cycle: .*a\.ts -> .*b\.ts -> .*c\.ts -> .*a\.ts$/),
  ])
})

test.each([
  ['host/client/a.ts', "import { a } from '../server/conversations/a.ts'"],
  ['host/client/a.ts', "import { a } from '../doctor/a.ts'"],
  ['host/server/isolated/a.ts', "import { a } from '../../setup/install/a.ts'"],
  ['host/server/chat/loop/a.ts', "import { a } from '../../../client/mcp/a.ts'"],
  ['host/shared/a.ts', "import { existsSync } from 'node:fs'; const isThere = existsSync('a')"],
])("by the project's own table, %s may not say %s", (file, source) => {
  expect(brokenRules({ [file]: source }, ARCHITECTURE)).toHaveLength(1)
})
