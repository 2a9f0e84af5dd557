import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Answer, Question } from '../../../protocol/panel-link.ts'
import type { Operation } from '../operation.ts'
import { policyChanged } from '../policy.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { conversations, registryChanged, save } from '../tabs/registry.ts'

type Asking = {
  question: Question
  /** Something else has settled it, such as a change of the settings. */
  isMoot(): boolean
  onAnswer(answer: Answer): unknown
}

const ANSWERS: Record<Question['kind'], Answer[]> = {
  site: ['conversation', 'always', 'all', 'deny'],
  upload: ['conversation', 'deny'],
  help: ['done', 'declined'],
}
const IS_HEADLESS = navigator.userAgent.includes('Headless')
/** Kept back from the deadline, so that a wait which runs into it still says what it waited for. */
const ANSWERING_MS = 500

export function requireUser(task: string, remedy: string): void {
  if (IS_HEADLESS) throw new ToolError('NO_USER', `The browser is headless, so nobody can ${task}. ${remedy}`)
}

/** Opens a question, unless one with its ID is open. It stays open when the call that asked has ended. */
export function ask(conversation: Conversation, { question, isMoot, onAnswer }: Asking): void {
  const { questions } = conversation
  if (questions.has(question.id)) return
  const settle = async (answer: Answer): Promise<void> => {
    if (!ANSWERS[question.kind].includes(answer))
      throw new ToolError('INVALID_ARGUMENT', 'That is no answer to this question.')
    await onAnswer(answer)
    questions.delete(question.id)
    save()
    registryChanged.beat()
  }
  questions.set(question.id, { question, settle, isMoot })
  registryChanged.beat()
}

/** Waits for the question to close, for a while. That time does not count against the call. */
export async function awaitAnswer(op: Operation, { questions }: Conversation, id: string): Promise<void> {
  const [since, { deadline }] = [Date.now(), op]
  op.moveDeadline(deadline + LIMITS.userMs)
  await op.until(registryChanged, () => !questions.has(id), Math.min(LIMITS.userMs, op.endsAt - ANSWERING_MS - since))
  op.throwIfOver()
  op.moveDeadline(deadline + Date.now() - since)
}

function closeMootQuestions(): void {
  let hasClosed = false
  for (const { questions } of conversations.values()) {
    for (const [id, { isMoot }] of questions) if (isMoot()) hasClosed = questions.delete(id)
  }
  if (hasClosed) registryChanged.beat()
}

export function followQuestions(): void {
  policyChanged.listen(closeMootQuestions)
  registryChanged.listen(closeMootQuestions)
}
