import { type Command, Option } from 'commander'
import { z } from 'zod'
import { declarationOf, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'
import { kebabCase } from '../client/tool-names.ts'
import { type ConversationFlags, withConversationOptions } from './conversation-options.ts'

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema
}

function optionFor(name: string, schema: z.core.$ZodType): Option {
  const flag = `--${kebabCase(name)}`
  if (schema instanceof z.ZodBoolean) return new Option(flag)
  const item = schema instanceof z.ZodArray ? schema.element : schema
  const placeholder = item instanceof z.ZodNumber ? 'number' : 'text'
  const flags = `${flag} <${item instanceof z.ZodEnum ? item.options.join('|') : placeholder}>`
  if (item === schema) return new Option(flags)
  return new Option(flags, 'repeat for several').argParser((value, earlier: string[] = []) => [...earlier, value])
}

function addToolCommand(program: Command, tool: ToolName): void {
  const { description, shape } = declarationOf(tool)
  const command = program.command(kebabCase(tool)).description(description).helpGroup('Tools:')
  const positional: string[] = []
  for (const [name, schema] of Object.entries(shape)) {
    const isOptional = schema instanceof z.ZodOptional
    if (isOptional && !(tool === 'select' && name === 'value')) {
      command.addOption(optionFor(name, unwrapped(schema)))
      continue
    }
    positional.push(name)
    command.argument(isOptional ? `[${name}]` : `<${name}${name === 'paths' ? '...' : ''}>`)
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
