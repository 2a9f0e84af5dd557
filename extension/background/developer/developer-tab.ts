import { ToolError } from '../../../protocol/errors.ts'
import type { ToolContext } from '../context/tool-context.ts'

export function requireDeveloperTab({ op, tab }: ToolContext): void {
  if (tab.isDeveloperTab) return
  throw new ToolError(
    'BLOCKED_BY_POLICY',
    `${op.run.tool} works only in a preview or an isolated conversation. Open your app with open_server or open_file.`,
  )
}
