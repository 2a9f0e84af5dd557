import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'

type PageTool = NonNullable<PageAnswer<'pageTools'>>[number]

const SCHEMA_CHARS = 1_500

const inputSchema = z.record(z.string(), z.unknown())
const requirementsSchema = z.object({ required: z.array(z.string()) })
/** An answer in MCP's own form. */
const answerSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  isError: z.boolean().optional(),
})

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

export function withinView(text: string, redactor: Redactor): string {
  let kept = text
  while (estimateTokens(kept) > LIMITS.viewTokens / 2) kept = redactor.clip(kept, Math.floor(kept.length * 0.9))
  return kept
}

/** A line for each tool. If they do not all fit, the later ones give only their names. */
export function listingOf(tools: PageTool[], redactor: Redactor): { text: string; partial?: string } {
  let spent = 0
  const lines = tools.map(({ name, description, inputSchema: schema }) => {
    const line = foldSpace(
      `${name}: ${description}${schema === '{}' ? '' : ` input: ${redactor.clip(schema, SCHEMA_CHARS)}`}`,
    )
    spent += estimateTokens(line)
    return spent <= LIMITS.viewTokens * 0.75 ? redactor.redact(line) : undefined
  })
  const bare = tools.slice(lines.filter(Boolean).length).map(({ name }) => name)
  const text = [...lines, redactor.clip(foldSpace(bare.join(', ')), SCHEMA_CHARS)].filter(Boolean).join('\n')
  return {
    text,
    partial: bare.length > 0 ? `The last ${bare.length} tools did not fit, and are only named.` : undefined,
  }
}

/** The browser does not check a tool's input, and a page may act on one with a field missing. */
export function requireInput({ inputSchema: schema }: PageTool, input: string, redactor: Redactor): void {
  const given = inputSchema.safeParse(parsed(input)).data
  if (!given) throw new ToolError('INVALID_ARGUMENT', 'input is not a JSON object, such as {"title":"Milk"}.')
  const missing = requirementsSchema
    .safeParse(parsed(schema))
    .data?.required.filter((name) => !Object.hasOwn(given, name))
  if (missing?.length)
    throw new ToolError(
      'INVALID_ARGUMENT',
      `input lacks ${redactor.quote(missing.join(', '))}. Its schema is ${redactor.quote(schema, SCHEMA_CHARS)}.`,
    )
}

export function answerOf({ text, hasFailed }: PageAnswer<'pageToolOutcome'>): PageAnswer<'pageToolOutcome'> {
  const answer = answerSchema.safeParse(parsed(text)).data
  const words = answer?.content.map((part) => part.text ?? `(${part.type})`).join('\n')
  return { text: words ?? text, hasFailed: hasFailed || answer?.isError === true }
}
