import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { followUserNavigation } from '../actions/user-navigation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { helpRequest } from '../guards/help.ts'

export async function askUser(context: ToolContext, { message }: Arguments<'ask_user'>): Promise<Output<'ask_user'>> {
  const { op, tab, conversation, services } = context
  const { approvals, environment } = services
  const request = helpRequest(context, tab.id, op.redactor.redact(message))
  const earlier = approvals.untaken(conversation, request.key)
  if (earlier && earlier.subject !== request.subject)
    op.note(`The user answered "${earlier.answer}" to your earlier ${op.redactor.quote(earlier.subject)}.`)
  tab.driver.occupy(op)
  if (!environment.isHeadless) {
    tab.driver.handToUser()
    tab.keep()
  }
  const answer = await approvals.require(op, conversation, request, {
    task: 'be asked',
    remedy: environment.isIsolated
      ? 'The user can set isolated.headless to false.'
      : 'The user can start it without --headless.',
  })
  // The agent expects the tab to move on while the user helps.
  await followUserNavigation(context, false)
  if (answer) return { answer: answer === 'done' ? 'done' : 'declined' }
  op.note('The question is still open in the side panel. Call again with the same message to go on waiting.')
  return { answer: 'waiting' }
}
