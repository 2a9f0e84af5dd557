import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { reportOutcome } from '../actions/outcome.ts'
import { ignoring } from '../base/operation.ts'
import { consentToChange } from '../consent/confirm.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { answerOf, listingOf, requireInput, withinView } from '../developer/page-tool-text.ts'
import type { PageDocument } from '../page/page-document.ts'
import { documentFor } from '../reading/frames.ts'

const NO_WEBMCP = 'no tools: this browser does not give the page WebMCP'

/** Undefined if the page has left or has not answered in time. */
async function run(
  context: ToolContext,
  document: PageDocument,
  name: string,
  input: string,
): Promise<PageAnswer<'pageToolOutcome'> | undefined> {
  const { op } = context
  let outcome: PageAnswer<'pageToolOutcome'> | undefined
  let isWaiting = true
  op.onEnd(() => isWaiting && document.tell('cancelPageTool', null))
  await act(context, document, async () => {
    await changeUnlessStale(op, document, 'startPageTool', { name, input })
    outcome = await op
      .within(LIMITS.pageToolMs, document.call(op, 'pageToolOutcome', null))
      .catch(ignoring(op, 'STALE_FRAME'))
    isWaiting = false
    document.hasToolAtWork ||= !outcome
  })
  return outcome && answerOf(outcome)
}

export async function pageTool(context: ToolContext, args: Arguments<'page_tool'>): Promise<Output<'page_tool'>> {
  const { op } = context
  const { name, input = '{}' } = args
  const document = await documentFor(context, args)
  const tools = await document.call(op, 'pageTools', null)
  if (name === undefined) {
    const { text, partial } = listingOf(tools ?? [], op.redactor)
    op.report({ partial })
    return { text: tools ? text || 'no tools' : NO_WEBMCP }
  }
  const tool = tools?.find((offered) => offered.name === name.trim())
  if (!tool) {
    const offered = tools?.length
      ? `It has ${op.redactor.quote(tools.map((one) => one.name).join(', '), LIMITS.messageChars)}.`
      : 'It has none: use its controls.'
    throw new ToolError('NOT_FOUND', `The page has no tool of that name. ${offered}`)
  }
  requireInput(tool, input, op.redactor)
  await consentToChange(context, document, `use the page's tool ${op.redactor.quote(tool.name)}`, [input])
  context.actedIn = document
  const answer = await run(context, document, tool.name, input)
  if (!answer && !document.isGone)
    op.report({ settled: false, pending: 'its tool has not answered, and may be waiting for a form to be sent' })
  if (!answer && document.isGone) op.note('The page navigated before its tool answered.')
  await reportOutcome(context, args.observe)
  if (answer?.hasFailed)
    throw new ToolError(
      'VALUE_REJECTED',
      `The page's tool failed: ${op.redactor.quote(answer.text, LIMITS.questionChars)}.`,
    )
  const whole = op.redactor.redact(answer?.text ?? '')
  const text = withinView(whole, op.redactor)
  if (text !== whole) op.report({ partial: "The tool's answer is cut. Ask it for less." })
  return { text }
}
