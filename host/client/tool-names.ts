import type { ToolName } from '../../protocol/tools/index.ts'

export function methodName(tool: ToolName): string {
  return tool.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
}

/** `list_tabs` and `frameId` as the command line spells them. */
export function kebabCase(name: string): string {
  return name.replace(/_|(?=[A-Z])/g, '-').toLowerCase()
}
