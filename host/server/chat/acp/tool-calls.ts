import type { ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk'
import { createPatch } from 'diff'
import { z } from 'zod'
import type { Redactor } from '../../../../protocol/redact.ts'
import { foldSpace } from '../../../../protocol/text.ts'
import { declarationOf, isToolName } from '../../../../protocol/tools/index.ts'

export type CallView = {
  title: string
  /** What the user needs in order to decide on a permission. It is worked out only then. */
  detail?(): string
  /** A call of our MCP server, which the timeline shows. */
  isOurs: boolean
  /** It is certainly no call of ours, whatever it seemed before. */
  isAnothers?: true
}

const TITLE_CHARS = 200
const DETAIL_CHARS = 20_000
const DIFF_MS = 500

/** ACP does not say which server a tool is from, and each agent spells it into the title in its own way. */
const OUR_TITLES = [
  /^(?:Tool: )?(?:mcp[_.]+)?tabreins(?:__|[_./]|: )([a-z_]+)(?:$|:? ?[({])/,
  /^([a-z_]+) \(tabreins MCP Server\)/,
]

const commandSchema = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((all) => all.join(' '))]),
})
const geminiMetaSchema = z.object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: z.string() }) }) })

/** Gemini CLI writes `click(tabId: t1, selector: e4)`, and names the server only when it asks for permission. */
function ourToolInGeminiTitle(label: string): string | undefined {
  const [, tool = '', argument = ''] = /^([a-z_]+)\((\w+): /.exec(label) ?? []
  return isToolName(tool) && Object.hasOwn(declarationOf(tool).shape, argument) ? tool : undefined
}

function changeIn(content: ToolCallContent): string[] {
  if (content.type !== 'diff') return []
  const { path, oldText, newText } = content
  const patch = createPatch(path, oldText ?? '', newText, undefined, undefined, { timeout: DIFF_MS })
  const hunks = patch
    ?.split('\n')
    .slice(4)
    .filter((line) => !line.startsWith('\\'))
  return [`${path}\n${hunks?.join('\n').trimEnd() ?? `(The whole file is replaced by this.)\n${newText}`}`]
}

/** The changes that it would make, else its arguments, else the files that it names. */
function detailOf({ content, locations }: ToolCallUpdate, input: string): string {
  const changes = content?.flatMap(changeIn) ?? []
  if (changes.length > 0) return changes.join('\n\n')
  return input === '{}' ? (locations?.map(({ path }) => path).join('\n') ?? '') : input
}

export function describeToolCall(call: ToolCallUpdate, redactor: Redactor): CallView {
  const { name, kind, rawInput } = call
  const label = foldSpace(call.title || name || 'Use a tool')
  const title = redactor.clip(label, TITLE_CHARS)
  // First, so that no command can pass for a browser tool by its name.
  const command = commandSchema.safeParse(rawInput).data?.command
  if (command) return { title, detail: () => redactor.clip(command, DETAIL_CHARS), isOurs: false, isAnothers: true }

  const server = geminiMetaSchema.safeParse(call._meta).data?.['gemini-cli'].mcp.server_name ?? 'tabreins'
  const isAnothers = server !== 'tabreins' || undefined
  const named = OUR_TITLES.map((pattern) => (pattern.exec(name ?? '') ?? pattern.exec(label))?.[1]).find(Boolean)
  const ourTool = named ?? (kind === 'execute' ? undefined : ourToolInGeminiTitle(label))
  if (ourTool && !isAnothers) return { title: `Use the browser: ${ourTool}`, isOurs: true }

  const input = JSON.stringify(rawInput ?? {}, null, 2)
  // Gemini CLI gives a command as the title alone.
  if (kind === 'execute' && input === '{}')
    return { title, detail: () => redactor.clip(call.title ?? '', DETAIL_CHARS), isOurs: false, isAnothers }
  // Whatever takes a password also names a tab, so arguments stay out even under a title that we do not know.
  const isEdit = call.content?.some(({ type }) => type === 'diff')
  if (!isEdit && (/\btabId\b/.test(label) || /"tabId\\?"/.test(input))) {
    const bare = /^[\w ./-]*?(?=\s*(?:[^\w ./-]|\btabId\b|$))/.exec(label)?.[0]
    return { title: redactor.clip(bare || 'Use the browser', TITLE_CHARS), isOurs: false, isAnothers }
  }
  return { title, detail: () => redactor.clip(detailOf(call, input), DETAIL_CHARS), isOurs: false, isAnothers }
}
