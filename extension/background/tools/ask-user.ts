import { quote } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { IS_ISOLATED } from '../isolation.ts'
import type { Operation } from '../operation.ts'
import { ask, awaitAnswer, requireUser } from '../reins/questions.ts'
import { ownedTabs } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'

type Plea = { id: string; message: string; answer?: 'done' | 'declined' }

const REMEDY = IS_ISOLATED
  ? 'The user can set isolated.headless to false.'
  : 'The user can start it without --headless.'

/** What was last asked about each tab, until a call has taken the answer. */
const pleas = new WeakMap<Tab, Plea>()

/** The same words go on with the same question. Others replace it, since its answer would not be theirs. */
function pleaFor(op: Operation, tab: Tab, message: string): Plea {
  const earlier = pleas.get(tab)
  if (earlier?.message === message) return earlier
  if (earlier?.answer) op.note(`The user answered "${earlier.answer}" to your earlier ${quote(earlier.message)}.`)
  if (earlier) tab.conversation.questions.delete(earlier.id)
  const plea = { id: crypto.randomUUID(), message }
  pleas.set(tab, plea)
  return plea
}

export async function askUser(op: Operation, tab: Tab, { message }: Arguments<'ask_user'>): Promise<void> {
  op.report({ tabId: tab.id })
  requireUser('be asked', REMEDY)
  tab.occupy(op)
  tab.handToUser()
  tab.record.stays = true
  const plea = pleaFor(op, tab, message)
  if (!plea.answer) {
    ask(tab.conversation, {
      question: { kind: 'help', id: plea.id, tabId: tab.id, message },
      isMoot: () => ownedTabs.get(tab.chromeId) !== tab,
      onAnswer: (answer) => {
        plea.answer = answer === 'done' ? 'done' : 'declined'
      },
    })
    await awaitAnswer(op, tab.conversation, plea.id)
  }
  op.report({ answer: plea.answer ?? 'waiting' })
  if (plea.answer) pleas.delete(tab)
  else op.note('The question is still open in the side panel. Call again with the same message to go on waiting.')
}
