import { join } from 'node:path'
import { z } from 'zod'
import { kebabCase } from '../../host/client/tool-names.ts'
import { marksOf } from '../../protocol/tools/argument.ts'
import type { Effect, Risk } from '../../protocol/tools/declaration.ts'
import { declarationOf, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'
import { ROOT } from './root.ts'

type Schema = z.core.JSONSchema.JSONSchema

export const TOOL_REFERENCE_FILE: string = join(ROOT, 'docs/tools.md')

const EFFECTS: Record<Effect, string> = {
  reads: 'Leaves the page as it is',
  navigates: 'Changes what a tab shows',
  acts: 'Sends input to the page',
  closes: 'Closes a tab',
}

const RISKS: Record<Risk, string> = { readOnly: 'read-only', harmless: 'not destructive', destructive: 'destructive' }

const INTRODUCTION = `# Tools

<!-- Written by \`npm run docs\` from protocol/tools/. -->

This page lists every tool, with an example and the meaning of each argument. Each description is the one that the model gets.

The examples are for the [command line](cli.md), which writes names in kebab case: \`wait_for\` is \`wait-for\`, and
\`timeoutMs\` is \`--timeout-ms\`. In them, \`t1abc\` stands for a tab's ID and \`e4\` for a ref. Other pages explain
[selectors](acting.md#selectors), [frames](frames.md), [dialogs](tabs.md#dialogs) and [the fields of a result](sdk.md#results).

Each tool is marked as read-only, not destructive or destructive. MCP clients get these marks, and some use them to approve
calls. \`screenshot\` counts as destructive because \`saveAs\` can replace a file.

Later versions may add result fields, error codes and values of string arguments. Expect ones that you do not know.`

function code(text: unknown): string {
  return `\`${text}\``
}

function range({ minimum, maximum }: Schema): string {
  const format = (bound: number): string => bound.toLocaleString('en-US')
  if (minimum === undefined) return ''
  const isBounded = maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER
  return isBounded ? `, ${format(minimum)} to ${format(maximum)}` : `, from ${format(minimum)}`
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(', ')
  if (schema.type === 'array') {
    return `list of ${schema.maxItems ? `up to ${schema.maxItems}: ` : ''}${typeOf(schema.items as Schema)}`
  }
  if (!schema.properties) return `${schema.type}${range(schema)}`
  const fields = Object.entries(schema.properties).map(([name, field]) => `${code(name)} (${typeOf(field as Schema)})`)
  return `object with ${fields.join(', ')}`
}

function traits(name: ToolName): string {
  const { risk, isStep, output = {} } = declarationOf(name)
  const fields = Object.keys(output).map(code).join(', ')
  return [`Marked ${RISKS[risk]}.`, isStep && 'Can be a step of `batch`.', fields && `Returns ${fields}.`]
    .filter(Boolean)
    .join(' ')
}

function section(name: ToolName): string {
  const { description, example, shape } = declarationOf(name)
  const { properties = {}, required = [] } = z.toJSONSchema(z.object(shape))
  const rows = Object.entries(properties).map(([argument, schema]) => {
    const cells = [
      code(argument),
      typeOf(schema as Schema),
      required.includes(argument) ? 'yes' : '',
      marksOf(shape[argument]).help,
    ]
    return `| ${cells.join(' | ')} |`
  })
  const table =
    rows.length > 0
      ? ['| Argument | Type | Required | Meaning |', '|---|---|---|---|', ...rows].join('\n')
      : 'No arguments.'
  const command = ['```sh', `tabreins ${kebabCase(name)} ${example}`, '```'].join('\n')
  return [`## ${name}`, description, command, traits(name), table].join('\n\n')
}

/** The text of docs/tools.md. */
export function toolReference(): string {
  const index = Object.entries(EFFECTS).map(([effect, meaning]) => {
    const names = TOOL_NAMES.filter((name) => declarationOf(name).effect === effect)
    return `| ${meaning} | ${names.map((name) => `[${name}](#${name})`).join(', ')} |`
  })
  return `${[INTRODUCTION, ['| Effect | Tools |', '|---|---|', ...index].join('\n'), ...TOOL_NAMES.map(section)].join('\n\n')}\n`
}
