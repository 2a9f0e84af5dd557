import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { Command } from 'commander'
import { expect, test, vi } from 'vitest'
import { addToolCommands } from '../../host/client/cli/tool-commands.ts'
import { kebabCase } from '../../host/client/tool-names.ts'
import { TOOL_NAMES } from '../../protocol/tools/index.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'

const runTool = vi.hoisted(() => vi.fn())
vi.mock('../../host/client/cli/run-tool.ts', () => ({ runTool }))

function newProgram() {
  const program = new Command('tabreins').enablePositionalOptions().exitOverride()
  addToolCommands(program)
  return program
}

/** The call that a line typed into a shell makes. */
async function callOf(line: string) {
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' }).split('\0')
  await newProgram().parseAsync(words.slice(1, -1), { from: 'user' })
  const [tool, args] = runTool.mock.lastCall
  return parseCall(tool, args)
}

test('every tool is a subcommand, and the order of its arguments never changes', () => {
  const usages = newProgram().commands.map((command) => `${command.name()}${command.usage().replace('[options]', '')}`)
  expect(usages.sort()).toEqual([
    'ask-user <tabId> <message>',
    'audit <tabId> <kind>',
    'batch <tabId> <steps>',
    'click <tabId> <selector>',
    'close-tab <tabId>',
    'download <tabId>',
    'drag <tabId> <selector>',
    'edit-text <tabId> <selector> <find>',
    'extract <tabId>',
    'fill <tabId> <selector> [value]',
    'go <tabId> <to>',
    'hover <tabId> <selector>',
    'inspect <tabId>',
    'list-frames <tabId>',
    'list-tabs',
    'logs <tabId>',
    'mock <tabId>',
    'observe <tabId> <selector>',
    'open <url>',
    'open-file <path>',
    'open-server <url>',
    'page-tool <tabId>',
    'point <tabId> <token> <action>',
    'press-key <tabId> <key>',
    'read <tabId>',
    'reload <tabId>',
    'resize <tabId>',
    'run-flow <path>',
    'save-flow <path>',
    'screenshot <tabId>',
    'scroll <tabId>',
    'select <tabId> <selector> [value]',
    'storage <tabId> <action>',
    'type <tabId> <text>',
    'upload <tabId> <selector> <paths...>',
    'wait-for <tabId>',
  ])
})

test.each(TOOL_NAMES)('the help of %s explains each argument, and its example is a valid call', async (tool) => {
  const command = newProgram().commands.find((one) => one.name() === kebabCase(tool))
  for (const { description } of [...command.registeredArguments, ...command.options]) expect(description).toMatch(/^\w/)
  let help = ''
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
  expect((await callOf(/Example:\n +(.*)/.exec(help)[1])).tool).toBe(tool)
})

test.each([
  ["fill t e4 ''", { selector: 'e4', value: '' }],
  ['fill t e4 -5', { selector: 'e4', value: '-5' }],
  ["fill t e4 --observe '#a' -- --json", { selector: 'e4', value: '--json', observe: '#a' }],
  ['select t e4 --values a,b --values c', { selector: 'e4', values: ['a,b', 'c'] }],
  ["upload t e4 'a b.png' c.png", { selector: 'e4', paths: ['a b.png', 'c.png'] }],
  ['scroll t --delta-y -300 --frame-id f2', { deltaY: -300, frameId: 'f2' }],
  ['screenshot t --full-page --no-images', { fullPage: true }],
  ['point t s1 drag --x 0 --y 1 --to-x 2 --to-y 3', { token: 's1', action: 'drag', x: 0, y: 1, toX: 2, toY: 3 }],
])('tabreins %s', async (line, args) => {
  expect((await callOf(`tabreins ${line}`)).args).toEqual({ tabId: 't', ...args })
})

test.each(['README.md', 'SKILL.md', 'docs/cli.md'])('the subcommands in %s are valid calls', async (file) => {
  const lines = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8')
    .replace(/^\$ /gm, '')
    .split('\n')
  const shown = lines.filter((line) => TOOL_NAMES.some((tool) => line.startsWith(`tabreins ${kebabCase(tool)} `)))
  expect(shown).not.toEqual([])
  for (const line of shown) await callOf(line)
})
