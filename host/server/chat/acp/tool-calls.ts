import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import type { Redactor } from '../../../../protocol/redact.ts'
import { foldSpace } from '../../../../protocol/text.ts'

export type CallView = {
  title: string
  /** What the user needs in order to decide on a permission. */
  detail?: string
  /** A call of our MCP server, which the timeline shows. */
  isOurs: boolean
  isCommand?: true
}

const TITLE_CHARS = 200
const DETAIL_CHARS = 20_000

/** ACP does not say which server a tool is from, and each agent spells it into the title in its own way. */
const OUR_TITLES = [
  /^(?:Tool: )?(?:mcp[_.]+)?tabreins(?:__|[_./]|: )([a-z_]+)(?:$|:? ?[({])/,
  /^([a-z_]+) \(tabreins MCP Server\)/,
]

const commandSchema = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((all) => all.join(' '))]),
})

export function describeToolCall({ title, name, rawInput, locations }: ToolCallUpdate, redactor: Redactor): CallView {
  const label = foldSpace(title || name || 'Use a tool')
  // First, so that no command can pass for a browser tool by its name.
  const command = commandSchema.safeParse(rawInput).data?.command
  if (command)
    return {
      title: redactor.clip(label, TITLE_CHARS),
      detail: redactor.clip(command, DETAIL_CHARS),
      isOurs: false,
      isCommand: true,
    }

  const ourTool = OUR_TITLES.map((pattern) => (pattern.exec(name ?? '') ?? pattern.exec(label))?.[1]).find(Boolean)
  if (ourTool) return { title: `Use the browser: ${ourTool}`, isOurs: true }

  // Whatever takes a password also names a tab, so arguments stay out even under a title that we do not know.
  const input = JSON.stringify(rawInput ?? {}, null, 2)
  if (/\btabId\b/.test(label) || /"tabId\\?"/.test(input)) {
    const bare = /^[\w ./-]*?(?=\s*(?:[^\w ./-]|\btabId\b|$))/.exec(label)?.[0]
    return { title: redactor.clip(bare || 'Use the browser', TITLE_CHARS), isOurs: false }
  }
  const detail = input === '{}' ? locations?.map(({ path }) => path).join('\n') : input
  return {
    title: redactor.clip(label, TITLE_CHARS),
    detail: detail ? redactor.clip(detail, DETAIL_CHARS) : undefined,
    isOurs: false,
  }
}
