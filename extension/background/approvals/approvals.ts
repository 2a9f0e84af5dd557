import { Emitter } from '../../../protocol/emitter.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { type Question, questionSchema } from '../../../protocol/panel-link.ts'
import type { Environment } from '../base/environment.ts'
import type { Operation } from '../base/operation.ts'
import type { Matter, StoredQuestion } from '../storage/records.ts'
import type { Conversation } from '../tabs/conversation.ts'

/** Something for the user to decide. The panel and the notification show any of these in the same way. */
export type ApprovalRequest = {
  /** A conversation has at most one question under each key. */
  key: string
  /** What exactly is asked. A request with another subject replaces the question, since its answer would not fit. */
  subject: string
  wording: Omit<Question, 'id'>
  /** With this, the question outlives the worker. */
  matter?: Matter
  /** Something else has settled it, such as a grant or a change of the settings. */
  isMoot(): boolean
  /** Acts on the answer, which may come after the call has ended. If it throws, the question stays open. */
  remember?(answer: string, isTicked: boolean): unknown
}

/** For NO_USER: what nobody can do in a headless browser, and what would help. */
type WithoutUser = { task: string; remedy: string }

type Asked = { request: ApprovalRequest; question: Question; answer?: string; stepId?: number }

/** Kept back from the deadline, so that a wait which runs into it still says what it waited for. */
const ANSWERING_MS = 500

/** For a call that has stopped waiting for the user. */
export function approvalPending(what: string): ToolError {
  const where = 'Ask them to answer in the tabreins side panel (its toolbar button opens it) or in the notification'
  return new ToolError('APPROVAL_PENDING', `The user has not yet approved ${what}. ${where}, then call again.`)
}

/**
 * Every question to the user. A question stays open when the call that asked it has ended. An answer that does not make
 * it moot is kept for the next call that asks the same, and serves once.
 */
export class Approvals {
  readonly changed = new Emitter()
  /** Emits the label of each choice, with the step that asked for it. */
  readonly answered = new Emitter<{ conversationId: string; stepId: number; label: string }>()
  readonly #environment: Pick<Environment, 'isHeadless'>
  readonly #asked = new WeakMap<Conversation, Map<string, Asked>>()

  constructor(environment: Pick<Environment, 'isHeadless'>) {
    this.#environment = environment
  }

  /** The questions that wait for an answer. */
  openIn(conversation: Conversation): Question[] {
    return conversation.hasEnded ? [] : this.#unanswered(conversation).map(({ question }) => question)
  }

  /** The answer under this key that no call has taken yet. */
  untaken(conversation: Conversation, key: string): { subject: string; answer: string } | undefined {
    const { request, answer } = this.#of(conversation).get(key) ?? {}
    return request && answer !== undefined ? { subject: request.subject, answer } : undefined
  }

  /** Whether this very question is open, or answered already. */
  has(conversation: Conversation, { key, subject }: Pick<ApprovalRequest, 'key' | 'subject'>): boolean {
    return this.#of(conversation).get(key)?.request.subject === subject
  }

  /** Opens the question, unless it `has` it. */
  ask(conversation: Conversation, request: ApprovalRequest, stepId?: number): void {
    const known = this.has(conversation, request) ? this.#of(conversation).get(request.key) : undefined
    // A new ID, so that a click meant for the question before it answers nothing.
    const question =
      known?.question ?? conversation.vault.redact(questionSchema, { id: crypto.randomUUID(), ...request.wording })
    this.#of(conversation).set(request.key, Object.assign(known ?? { request, question }, { stepId }))
    this.#commit(conversation)
  }

  /** Takes up the questions that the last worker left. */
  restore(conversation: Conversation, requestFor: (stored: StoredQuestion) => ApprovalRequest): void {
    for (const stored of conversation.record.questions ?? []) {
      const request = requestFor(stored)
      this.#of(conversation).set(request.key, { ...stored, request })
    }
    this.dropMoot(conversation)
    this.changed.emit()
  }

  /**
   * Asks, and waits for a while, which does not count against the call. Gives the answer, or undefined if there is none
   * yet or the question has become moot.
   */
  async require(
    op: Operation,
    conversation: Conversation,
    request: ApprovalRequest,
    { task, remedy }: WithoutUser,
  ): Promise<string | undefined> {
    if (this.#environment.isHeadless)
      throw new ToolError('NO_USER', `The browser is headless, so nobody can ${task}. ${remedy}`)
    op.throwIfOver()
    // An answer that has waited too long serves no call.
    this.dropMoot(conversation)
    this.ask(conversation, request, op.run.stepId)
    const asked = this.#of(conversation)
    const isClosed = (): boolean => !asked.has(request.key) || asked.get(request.key)?.answer !== undefined
    const [since, { deadline }] = [Date.now(), op]
    op.moveDeadline(deadline + LIMITS.userMs)
    await op.until(this.changed, isClosed, Math.min(LIMITS.userMs, op.endsAt - ANSWERING_MS - since))
    op.moveDeadline(deadline + Date.now() - since)
    const answer = asked.get(request.key)?.answer
    if (answer !== undefined) this.withdraw(conversation, request.key)
    return answer
  }

  /** Takes the user's answer. One to a question that has closed meanwhile does nothing. */
  async answer(
    conversation: Conversation,
    questionId: string,
    answer: string,
    isTicked: boolean = true,
  ): Promise<void> {
    const asked = this.#unanswered(conversation).find(({ question }) => question.id === questionId)
    if (!asked) return
    const { question, request, stepId } = asked
    const label = question.choices.find((choice) => choice.answer === answer)?.label
    if (label === undefined)
      throw new ToolError('INVALID_ARGUMENT', 'This question does not offer that answer. Pick one of its choices.')
    await request.remember?.(answer, isTicked)
    if (stepId !== undefined) this.answered.emit({ conversationId: conversation.info.id, stepId, label })
    asked.answer = answer
    this.dropMoot(conversation)
    this.#commit(conversation)
  }

  withdraw(conversation: Conversation, key: string): void {
    if (this.#of(conversation).delete(key)) this.#commit(conversation)
  }

  /** Closes the open questions, and forgets the answers that no call has taken. */
  withdrawAll(conversation: Conversation): void {
    this.#drop(conversation, [...this.#of(conversation).values()])
  }

  dropMoot(conversation: Conversation): void {
    const moot = [...this.#of(conversation).values()].filter(({ request }) => request.isMoot())
    this.#drop(conversation, moot)
  }

  #drop(conversation: Conversation, dropped: Asked[]): void {
    for (const { request } of dropped) this.#of(conversation).delete(request.key)
    if (dropped.length > 0) this.#commit(conversation)
  }

  /** A picture is not masked, and the record passes through the disk in an upgrade. */
  #commit(conversation: Conversation): void {
    const questions = [...this.#of(conversation).values()].flatMap(
      ({ request: { matter }, question, answer, stepId }) =>
        matter ? [{ matter, question: { ...question, picture: undefined }, answer, stepId }] : [],
    )
    conversation.update({ questions })
    this.changed.emit()
  }

  #unanswered(conversation: Conversation): Asked[] {
    return [...this.#of(conversation).values()].filter(({ answer }) => answer === undefined)
  }

  #of(conversation: Conversation): Map<string, Asked> {
    const asked = this.#asked.get(conversation) ?? new Map()
    this.#asked.set(conversation, asked)
    return asked
  }
}
