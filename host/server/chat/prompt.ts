import type { EntryBody, PageContext, TranscriptEntry, UserMessage } from '../../../protocol/chat.ts'
import { defuseWhole } from '../../../protocol/defuse.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { fenceBlock, fenceInline } from '../../shared/render/fence.ts'
import { attachmentPath } from '../../workspace/files/attachments.ts'
import type { Said } from './agent.ts'

const SAID_CHARS = 4_000
const LEFT_OUT =
  'The user is now viewing a page that you may not see. If they say "this page", no tab of yours is meant.'

function pageLine({ tabId, title, url }: PageContext, tabIds: string[]): string {
  const page = fenceInline(`${title} ${url}`)
  if (tabIds.includes(tabId)) return `"This page" is tab ${tabId}, whichever tab the user selects later: ${page}`
  const advice = 'No other tab stands in for it. Open its address again, or ask the user to share it again.'
  return `"This page" was tab ${tabId}, ${page}. That tab is gone: it was closed or taken back, or the browser restarted. ${advice}`
}

/** The user's words with what came along, and what "this page" means as of now. */
export function promptFor({ text, page, isPageLeftOut, selection, files = [] }: UserMessage, tabIds: string[]): string {
  const notes = [
    isPageLeftOut ? LEFT_OUT : page && pageLine(page, tabIds),
    selection && `The user selected this text on the page:\n${fenceBlock(defuseWhole(selection))}`,
    files.length > 0 &&
      `The user attached files, which upload takes by these paths: ${JSON.stringify(files.map(attachmentPath))}`,
  ]
  return [text, ...notes.filter(Boolean).map((note) => `[${note}]`)].join('\n\n')
}

/** What an agent is told of its own earlier turns. */
function retold(body: EntryBody): string | undefined {
  if (body.kind === 'step') return `(${fenceInline(body.step.text)})`
  if (body.kind === 'notice' && body.end && body.end.outcome !== 'finished') return '(This turn ended unfinished.)'
  return body.kind === 'answer' ? body.text : undefined
}

/** The latest turns that fit, as plain exchanges. What tools returned is not kept: pages have changed since. */
export function historyOf(entries: TranscriptEntry[], tabIds: string[]): Said[] {
  const history: Said[] = []
  for (const { body } of entries) {
    const last = history.at(-1)
    const told = retold(body)
    if (body.kind === 'user') {
      const [text, selection] = [clip(body.text, SAID_CHARS), clip(body.selection ?? '', SAID_CHARS)]
      history.push({ role: 'user', text: promptFor({ ...body, text, selection }, tabIds) })
    } else if (told && last?.role === 'assistant') last.text = `${last.text}\n${told}`
    else if (told) history.push({ role: 'assistant', text: told })
  }
  // The end of a long answer is its conclusion. It is cut between lines, so that no fence is left open.
  for (const said of history) {
    if (said.role === 'assistant' && said.text.length > SAID_CHARS)
      said.text = said.text.slice(-SAID_CHARS).replace(/^.*\n/, '').toWellFormed()
  }
  while (
    history.reduce((sum, { text }) => sum + text.length, 0) > LIMITS.chatHistoryChars ||
    history[0]?.role === 'assistant'
  )
    history.shift()
  return history
}
