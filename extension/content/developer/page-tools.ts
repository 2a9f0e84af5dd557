import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { modelContext, offeredTools } from '../dom/model-context.ts'
import { requireInTime } from '../input/late-input.ts'
import type { Call } from '../link/handlers.ts'
import type { DeveloperContext } from './context.ts'

const MOST_TOOLS = 200

export async function pageTools({ redactor }: DeveloperContext): Promise<PageAnswer<'pageTools'>> {
  const tools = await offeredTools()
  const described = tools?.slice(0, MOST_TOOLS).map(({ name, description = '', inputSchema = {} }) => ({
    name: redactor.clip(name, 2 * LIMITS.nameChars),
    description: redactor.clip(description, LIMITS.messageChars),
    inputSchema: redactor.clip(
      typeof inputSchema === 'string' ? inputSchema : JSON.stringify(inputSchema),
      LIMITS.readChars,
    ),
  }))
  return described ?? null
}

/** It returns once the tool has begun, so that a slow one cannot be taken for one that never started. */
export async function startPageTool(
  page: DeveloperContext,
  { name, input }: PageParams<'startPageTool'>,
  call: Call,
): Promise<void> {
  const tool = (await offeredTools())?.find((offered) => offered.name === name)
  const context = modelContext()
  if (!tool || !context)
    throw new ToolError('TARGET_CHANGED', 'The page has withdrawn that tool. List its tools again.')
  requireInTime(call)
  // An earlier call may still be at work, and is withdrawn with this one.
  const earlier = page.pageToolCall?.cancel
  const cancel = earlier?.signal.aborted === false ? earlier : new AbortController()
  const signal = AbortSignal.any([cancel.signal, page.scope.signal])
  const outcomeOf = (text: string, hasFailed: boolean): PageAnswer<'pageToolOutcome'> => ({
    text: page.redactor.clip(text, LIMITS.mostReadChars),
    hasFailed,
  })
  const outcome = context.executeTool(tool, JSON.parse(input), { signal }).then(
    (answer) => outcomeOf(typeof answer === 'string' ? answer : (JSON.stringify(answer ?? undefined) ?? ''), false),
    (error: unknown) => outcomeOf(messageOf(error), true),
  )
  page.pageToolCall = { outcome, cancel }
}
