import { type Command, Option } from 'commander'
import { z } from 'zod'
import { declarationOf, TOOL_NAMES, type ToolName } from '../../../protocol/tools/index.ts'
import { kebabCase } from '../tool-names.ts'
import { type ConversationFlags, withConversationOptions } from './conversation-options.ts'
import { argumentHelp } from './tool-help.ts'

/** A bound beyond this is only there to keep nonsense out, and would be noise in the help. */
const LARGEST_STATED_BOUND = 100_000

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema
}

function rangeOf({ minValue, maxValue }: z.ZodNumber): string {
  return maxValue !== null && maxValue <= LARGEST_STATED_BOUND ? `; ${minValue} to ${maxValue}` : ''
}

function optionFor(name: string, schema: z.core.$ZodType, help: string): Option {
  const flag = `--${kebabCase(name)}`
  if (schema instanceof z.ZodBoolean) return new Option(flag, help)
  if (schema instanceof z.ZodNumber) return new Option(`${flag} <number>`, `${help}${rangeOf(schema)}`)
  const item = schema instanceof z.ZodArray ? schema.element : schema
  const flags = `${flag} <${item instanceof z.ZodEnum ? item.options.join('|') : 'text'}>`
  if (item === schema) return new Option(flags, help)
  const append = (value: string, earlier: string[] = []): string[] => [...earlier, value]
  return new Option(flags, `${help}; repeat for several`).argParser(append)
}

function positionalHelp(name: string, schema: z.core.$ZodType, help: string): string {
  if (schema instanceof z.ZodEnum) return `${help}: ${schema.options.join(', ')}`
  return name === 'steps' ? `${help}, as JSON; - reads it from standard input` : help
}

/** A declaration names arguments as MCP does. Here the optional ones are flags. */
function withFlagNames(description: string, flags: string[]): string {
  return description.replace(/\b[a-z]+[A-Z]\w*/g, (word) => (flags.includes(word) ? `--${kebabCase(word)}` : word))
}

function addToolCommand(program: Command, tool: ToolName): void {
  const { description, shape } = declarationOf(tool)
  const command = program.command(kebabCase(tool)).helpGroup('Tools:')
  const positional: string[] = []
  for (const [name, schema] of Object.entries(shape)) {
    const help = argumentHelp(tool, name)
    const isOptional = schema instanceof z.ZodOptional
    if (isOptional && !(tool === 'select' && name === 'value')) {
      command.addOption(optionFor(name, unwrapped(schema), help))
      continue
    }
    positional.push(name)
    const usage = isOptional ? `[${name}]` : `<${name}${name === 'paths' ? '...' : ''}>`
    command.argument(usage, positionalHelp(name, schema, help))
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
  withConversationOptions(command).action(async () => {
    const flags = command.opts<ConversationFlags & Record<string, unknown>>()
    const given = Object.keys(shape).map((name) => {
      const index = positional.indexOf(name)
      return [name, index < 0 ? flags[name] : command.processedArgs[index]]
    })
    const { runTool } = await import('./run-tool.ts')
    await runTool(tool, Object.fromEntries(given), flags)
  })
}

/** One subcommand for each tool: required arguments by position, the rest as flags. */
export function addToolCommands(program: Command): void {
  for (const tool of TOOL_NAMES) addToolCommand(program, tool)
}
