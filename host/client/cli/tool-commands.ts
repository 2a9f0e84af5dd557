import { Command, Option } from 'commander'
import { z } from 'zod'
import { marksOf, withoutOptional } from '../../../protocol/tools/argument.ts'
import { declarationOf, TOOL_NAMES, type ToolName } from '../../../protocol/tools/index.ts'
import { kebabCase } from '../tool-names.ts'
import { append, type ConversationFlags, withConversationOptions } from './conversation-options.ts'
import type { ToolCommand } from './run-tool.ts'

/** A bound beyond this is only there to keep nonsense out, and would be noise in the help. */
const LARGEST_STATED_BOUND = 100_000

const AS_JSON = ', as JSON; - reads it from standard input'

function isObject(schema: z.core.$ZodType): boolean {
  return schema instanceof z.ZodObject || schema instanceof z.ZodRecord
}

/** An object, or a list of them, is given as JSON text. */
function takesJson(argument: z.core.$ZodType | undefined): boolean {
  const schema = argument && withoutOptional(argument)
  return schema !== undefined && isObject(schema instanceof z.ZodArray ? schema.element : schema)
}

function rangeOf({ minValue, maxValue }: z.ZodNumber): string {
  return maxValue !== null && maxValue <= LARGEST_STATED_BOUND ? `; ${minValue} to ${maxValue}` : ''
}

function optionFor(name: string, schema: z.core.$ZodType, help: string): Option {
  const flag = `--${kebabCase(name)}`
  if (takesJson(schema)) return new Option(`${flag} <json>`, `${help}${AS_JSON}`)
  if (schema instanceof z.ZodBoolean) return new Option(flag, help)
  if (schema instanceof z.ZodNumber) return new Option(`${flag} <number>`, `${help}${rangeOf(schema)}`)
  const item = schema instanceof z.ZodArray ? schema.element : schema
  const flags = `${flag} <${item instanceof z.ZodEnum ? item.options.join('|') : 'text'}>`
  if (item === schema) return new Option(flags, help)
  return new Option(flags, `${help}; repeat for several`).argParser(append)
}

function positionalHelp(schema: z.core.$ZodType, help: string): string {
  if (schema instanceof z.ZodEnum) return `${help}: ${schema.options.join(', ')}`
  return takesJson(schema) ? `${help}${AS_JSON}` : help
}

/** A declaration names arguments as MCP does. Here the optional ones are flags. */
function withFlagNames(description: string, flags: string[]): string {
  return description.replace(/\b[a-z]+[A-Z]\w*/g, (word) => (flags.includes(word) ? `--${kebabCase(word)}` : word))
}

async function standardInput(): Promise<string> {
  const { text } = await import('node:stream/consumers')
  return (await text(process.stdin)).trim()
}

/** Flags that a subcommand has beside its tool's. `run` takes over if any of them is given. */
type Extra = { options: Option[]; run(given: Record<string, unknown>, flags: Record<string, unknown>): Promise<void> }

function addToolCommand(program: Command, tool: ToolName, run: (command: ToolCommand) => unknown, extra?: Extra): void {
  const { description, shape } = declarationOf(tool)
  const command = program.command(kebabCase(tool)).helpGroup('Tools:')
  const positional: string[] = []
  for (const [name, declared] of Object.entries(shape)) {
    const { help = '', isPositional } = marksOf(declared)
    const schema = withoutOptional(declared)
    const isOptional = schema !== declared
    if (isOptional && !isPositional) {
      command.addOption(optionFor(name, schema, help))
      continue
    }
    positional.push(name)
    const usage = schema instanceof z.ZodArray && !takesJson(schema) ? `${name}...` : name
    command.argument(isOptional ? `[${usage}]` : `<${usage}>`, positionalHelp(schema, help))
  }
  const text = withFlagNames(
    description,
    Object.keys(shape).filter((name) => !positional.includes(name)),
  )
  command
    .description(text)
    .summary(text.replace(/\. .*/, '.'))
    .addHelpText('after', `\nExample:\n  tabreins ${command.name()} ${declarationOf(tool).example}`)
  if (positional.length > 0) {
    command.showHelpAfterError(
      `Usage: tabreins ${command.name()} ${command.usage()}\n` +
        'Quote an argument that has spaces or #, and put -- before one that starts with a hyphen. Add --help for more.',
    )
  }
  for (const option of extra?.options ?? []) command.addOption(option)
  withConversationOptions(command).action(async () => {
    const flags = command.opts<ConversationFlags & Record<string, unknown>>()
    const given: Record<string, unknown> = {}
    for (const name of Object.keys(shape)) {
      const index = positional.indexOf(name)
      const value = index < 0 ? flags[name] : command.processedArgs[index]
      given[name] = value === '-' && takesJson(shape[name]) ? await standardInput() : value
    }
    if (extra?.options.some((option) => flags[option.attributeName()] !== undefined)) return extra.run(given, flags)
    await run({ tool, args: given, flags })
  })
}

/** One subcommand for each tool: required arguments by position, the rest as flags. */
export function addToolCommands(program: Command, extras: Partial<Record<ToolName, Extra>> = {}): void {
  const run = async ({ tool, args, flags }: ToolCommand): Promise<void> =>
    (await import('./run-tool.ts')).runTool(tool, args, flags)
  for (const tool of TOOL_NAMES) addToolCommand(program, tool, run, extras[tool])
}

/** Undefined unless the words are a tool's subcommand with nothing wrong. It prints nothing. */
export async function parseToolCommand(words: string[]): Promise<ToolCommand | undefined> {
  const tool = TOOL_NAMES.find((name) => kebabCase(name) === words[0])
  // A hyphen stands for standard input.
  if (!tool || words.some((word) => /^(--[\w-]+=)?-$/.test(word))) return undefined
  const silent = { writeOut: (): void => {}, writeErr: (): void => {} }
  const program = new Command().enablePositionalOptions().exitOverride().configureOutput(silent)
  const parsed: ToolCommand[] = []
  addToolCommand(program, tool, (command) => parsed.push(command))
  await program.parseAsync(words, { from: 'user' }).catch(() => {})
  return parsed[0]
}
