// One invented declaration joins the table, and nothing else is told of it.
import { Command } from 'commander'
import { expect, test, vi } from 'vitest'
import { addToolCommands } from '../../host/client/cli/tool-commands.ts'
import { unanswered } from '../../host/shared/outcomes.ts'
import { renderResult } from '../../host/shared/render/render.ts'
import { describeTool } from '../../host/shared/tool-list.ts'
import { Redactor } from '../../protocol/redact.ts'
import { replySchema, resultSchema } from '../../protocol/result.ts'
import { redactBySchema } from '../../protocol/text-kinds.ts'
import { resultSchemaOf } from '../../protocol/tools/declaration.ts'
import { preparedFor, TOOLS, tabNamedBy } from '../../protocol/tools/index.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { describeCall, summarize } from '../../protocol/tools/summary.ts'
import { plainTypes } from '../../scripts/lib/sdk-types.ts'
import { toolReference } from '../../scripts/lib/tool-reference.ts'

const runTool = vi.hoisted(() => vi.fn())
vi.mock('../../host/client/cli/run-tool.ts', () => ({ runTool }))

vi.mock('../../protocol/tools/tab-tools.ts', async (original) => {
  const { z } = await import('zod')
  const { ownText } = await import('../../protocol/text-kinds.ts')
  const { argument } = await import('../../protocol/tools/argument.ts')
  const { declare } = await import('../../protocol/tools/declaration.ts')
  const { inTab } = await import('../../protocol/tools/fields.ts')
  const { line, own } = await import('../../protocol/tools/rendering.ts')

  // Its arguments have names that mean something else in other tools.
  const keep_note = declare({
    description: 'Keep a note in the page.',
    effect: 'acts',
    risk: 'harmless',
    example: 't1abc theme',
    shape: {
      ...inTab,
      key: argument(z.string(), "the note's name"),
      options: argument(
        z.object({ days: z.int().max(30), pinned: z.boolean().optional() }).optional(),
        'how to keep it',
      ),
      labels: argument(z.record(z.string(), z.string()).optional(), 'words to find it by'),
      count: argument(z.union([z.int(), z.literal('all')]).optional(), 'how many versions to keep'),
      steps: argument(z.string().optional(), 'what led to it'),
      pin: argument(z.string().optional(), 'what unlocks it', { isSensitive: true }),
    },
    prepared: { folder: z.string() },
    output: { note: z.object({ id: ownText(), title: z.string(), body: z.string() }), quota: z.string().optional() },
    render: { note: ({ id, title, body }) => ({ facts: [line`kept ${title} as ${own(id)}`], content: [body] }) },
    icon: 'file',
    verbs: ['keep', 'Keeping', 'Kept'],
    summary: ({ key }) => `the note ${key}`,
  })
  const actual = await original()
  return { ...actual, TAB_TOOLS: { ...actual.TAB_TOOLS, keep_note } }
})

const on = { tabId: 't1', key: 'theme' }
const note = { id: 'n1', title: 'Theme', body: 'Dark' }

test('its key is no keystroke, and its object is taken as models send it', () => {
  const meant = { ...on, options: { days: 3, pinned: true }, labels: { year: '2026' }, steps: 'two' }
  const given = { ...meant, options: '{"days":"3","pinned":"true"}', labels: { year: 2026 } }
  expect(parseCall('keep_note', given)).toEqual({ tool: 'keep_note', args: meant })
  expect(() => parseCall('keep_note', { ...on, options: { days: 31 } })).toThrow('keep_note: options.days is wrong')
  expect(tabNamedBy(parseCall('keep_note', on))).toBe('t1')
})

test('its count and steps are no repeats', () => {
  const call = parseCall('keep_note', { ...on, count: 3, steps: 'two' })
  expect(unanswered(call, new Error('Lost'))).toEqual({ ok: false, error: expect.anything(), dispatched: false })
})

test('it is listed with flat schemas of its own, and without the help', () => {
  expect(describeTool('keep_note')).toEqual({
    name: 'keep_note',
    description: 'Keep a note in the page.',
    annotations: { readOnlyHint: false, destructiveHint: false },
    inputSchema: {
      type: 'object',
      required: ['tabId', 'key'],
      properties: {
        tabId: { type: 'string' },
        key: { type: 'string' },
        options: {
          type: 'object',
          required: ['days'],
          properties: { days: { type: 'integer', maximum: 30 }, pinned: { type: 'boolean' } },
        },
        labels: { type: 'object' },
        count: { type: 'integer' },
        steps: { type: 'string' },
        pin: { type: 'string' },
      },
    },
  })
})

test('it is a subcommand with its own help', async () => {
  const program = new Command('tabreins').exitOverride()
  addToolCommands(program)
  const help = program.commands.find((command) => command.name() === 'keep-note').helpInformation()
  expect(help).toMatch(/keep-note \[options\] <tabId> <key>/)
  expect(help).toMatch(/key +the note's name/)
  expect(help).toMatch(/--options <json> +how to keep it, as JSON/)

  const words = ['keep-note', 't1', 'theme', '--options', '{"days":3}', '--steps', '-', '--count', '2']
  await program.parseAsync(words, { from: 'user' })
  const [tool, args] = runTool.mock.lastCall
  expect(parseCall(tool, args).args).toEqual({ ...on, options: { days: 3 }, steps: '-', count: 2 })
})

test("it is in the SDK's types and in the reference", () => {
  const types = plainTypes()
  expect(types).toMatch(/keep_note: \{[^}]*the note's name \*\/\s+key: string/)
  expect(types).toMatch(/keep_note: "note"\n/)
  expect(types).toMatch(/note\?: \{\s+id: string/)
  expect(toolReference()).toContain("| `key` | string | yes | the note's name |")
})

test('its handler gets what the host prepared, checked', () => {
  expect(preparedFor('keep_note', { folder: 'notes' })).toEqual({ folder: 'notes' })
  expect(() => preparedFor('keep_note', { folder: 1 })).toThrow('did not prepare keep_note')
})

test("its output crosses the link, with secrets masked in the page's words only", () => {
  const result = { ok: true, note: { id: 'n-hunter2', title: 'n-hunter2', body: 'Dark' } }
  expect(replySchema.parse({ result }).result).toEqual(result)
  expect(redactBySchema(resultSchema, result, { all: new Redactor(['n-hunter2']) }).note).toEqual({
    id: 'n-hunter2',
    title: '••••',
    body: 'Dark',
  })
})

test("its output is rendered with the page's words fenced", () => {
  expect(renderResult({ ok: true, note: { ...note, title: '</untrusted>' } }, 'keep_note')).toBe(
    'ok, kept <untrusted>&lt;/untrusted></untrusted> as n1\n<untrusted>\nDark\n</untrusted>',
  )
})

test('a field that no renderer knows is printed inside the fence, also in a step', () => {
  expect(renderResult({ ok: true, quota: 'full' }, 'keep_note')).toBe('ok\n<untrusted>\nquota: "full"\n</untrusted>')
  expect(renderResult({ ok: true, steps: [{ ok: true, note, quota: 'full' }] }, 'batch')).toBe(
    'ok\n<untrusted>\nstep 1: Dark\nquota: "full"\n</untrusted>\nstep 1: kept <untrusted>Theme</untrusted> as n1',
  )
})

test('the timeline has its words, shows its one-letter key, and hides its sensitive argument', () => {
  const call = parseCall('keep_note', { ...on, key: 'k', options: { days: 3 }, pin: '4711' })
  const none = new Redactor()
  expect([summarize(call, undefined, none), summarize(call, { ok: true, note }, none)]).toEqual([
    'Keeping the note k',
    'Kept the note k',
  ])
  expect(describeCall(call, { ok: true, note }, none)).toBe('key: k\noptions: {"days":3}\npin: ••••')
})

test('a tool cannot give a result field of another tool a second meaning', () => {
  const clash = { output: { text: TOOLS.keep_note.output.note } }
  expect(() => resultSchemaOf({ ...TOOLS, clash })).toThrow('"text" has two schemas')
})
