import { spawnSync } from 'node:child_process'
import { test as base, expect } from 'vitest'
import { Home } from '../support/index.ts'
import { librariesLoadedBy } from '../support/loaded-libraries.ts'

const test = base.extend({
  home: async ({}, use) => {
    const home = new Home()
    await use(home)
    await home.remove()
  },
})

const runWithInput = (home: Home, args: string[], input: string, env = {}) =>
  spawnSync(process.execPath, [home.cli, ...args], { input, env: { ...home.env, ...env }, encoding: 'utf8' })

test('a subcommand loads no MCP, agent or browser library', ({ home }) => {
  const loaded = librariesLoadedBy(home, 'click', 't1', 'e1')
  expect(loaded).toContain('ws')
  // With no browser, the code that explains why is loaded too, and with it the library that writes our files.
  const forFiles = ['atomically', 'stubborn-fs', 'stubborn-utils', 'when-exit']
  const allowed = ['commander', 'env-paths', 'is-safe-filename', 'ws', 'zod', ...forFiles]
  expect(loaded.filter((name) => !allowed.includes(name))).toEqual([])
  expect(librariesLoadedBy(home, 'mcp')).toContain('@modelcontextprotocol/server')
})

test('a subcommand exits with 0 for help, 1 for a tool error and 2 for wrong usage', async ({ home }) => {
  const [help, failed, incomplete, misspelt, misplaced] = await Promise.all([
    home.run('press-key', '--help'),
    home.run('list-tabs'),
    home.run('click', 't1'),
    home.run('list_tabs'),
    home.run('--json', 'list-tabs'),
  ])
  expect(help).toMatchObject({ code: 0, stdout: expect.stringMatching(/--hold-ms <number> +milliseconds/) })
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^NOT_CONNECTED/) })
  expect(incomplete).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('<tabId> <selector>') })
  expect(misspelt).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean list-tabs?') })
  expect(misplaced).toMatchObject({ code: 2, stderr: expect.stringContaining('Options go after the command') })
})

test('with --json, end fails in JSON too', async ({ home }) => {
  const { code, stdout } = await home.run('end', '--json')
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'NOT_CONNECTED'])
})

test("a batch's steps may come on standard input, and broken JSON is named", ({ home }) => {
  const batch = (steps) => runWithInput(home, ['batch', 't1', '-'], steps).stdout
  expect(batch('\uFEFF[{ "tool": "click" }]\r\n')).toMatch(/^INVALID_ARGUMENT: Step 1 \(click\): selector is required/)
  expect(batch('[{ tool: click }]')).toMatch(/^INVALID_ARGUMENT: batch: steps is not a JSON list/)
})
