import type { ResultEvent } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { saysSame } from '../../../protocol/flows/pattern.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Operation } from '../base/operation.ts'
import type { DebuggerSession, EventParams } from './session.ts'

export type DialogWishes = { dialog?: 'dismiss' | 'accept'; promptText?: string }
/** A dialog of a blocked site is neither read nor agreed to. Leaving that site is always allowed. */
type Dialog = EventParams<'Page.javascriptDialogOpening'> & { isBlocked?: boolean }

type Answering = { op: Operation; wishes: DialogWishes; patienceMs: number; count: number; firstAt?: number }

/** More dialogs than this in one operation, for longer than its patience, are a loop that will not end. */
const LOOP_DIALOGS = 30
const TRACED = 5

/** A flow that names the questions which it agrees to agrees to no other. */
function isUnforeseen({ run, redactor }: Operation, { type, message }: Dialog): boolean {
  const foreseen = run.flowStep?.expect.flatMap((wanted) => ('dialog' in wanted ? [wanted.dialog] : [])) ?? []
  const text = redactor.clip(message, LIMITS.messageChars)
  return type !== 'beforeunload' && foreseen.length > 0 && !foreseen.some((pattern) => saysSame(pattern, text))
}

function describe({ type, message, isBlocked }: Dialog, redactor: Redactor): string {
  if (isBlocked && type !== 'beforeunload') return `the ${type} of a site that is blocked or not approved`
  return type === 'beforeunload'
    ? "the page's question about leaving"
    : `the ${type} ${redactor.quote(message, LIMITS.messageChars)}`
}

/** Answers a tab's dialogs during operations, and leaves them to the user in between. */
export class Dialogs {
  readonly #session: DebuggerSession
  readonly #tell: (event: ResultEvent) => void
  #current: Answering | undefined
  #open: Dialog | undefined

  constructor(session: DebuggerSession, tell: (event: ResultEvent) => void, isReadable: (url: string) => boolean) {
    this.#session = session
    this.#tell = tell
    session.on('Page.javascriptDialogOpening', (dialog) =>
      this.#onOpen(isReadable(dialog.url) ? dialog : { ...dialog, message: '', isBlocked: true }),
    )
    for (const event of ['Page.javascriptDialogClosed', 'Inspector.detached'] as const) {
      session.on(event, () => {
        this.#open = undefined
      })
    }
  }

  get isOpen(): boolean {
    return this.#open !== undefined
  }

  /** Whether the running operation has met a dialog. */
  get hasMetAny(): boolean {
    return this.#current?.firstAt !== undefined
  }

  /** Whether the running operation would agree to a dialog. */
  get accepts(): boolean {
    return this.#current?.wishes.dialog === 'accept'
  }

  /** Answers dialogs until the operation ends. Resolves once a dialog left over from before has been dismissed. */
  async answerFor(op: Operation, wishes: DialogWishes, patienceMs: number): Promise<void> {
    const answering = { op, wishes, patienceMs, count: 0 }
    this.#current = answering
    op.onEnd(() => {
      if (this.#current === answering) this.#current = undefined
    })
    if (this.#open) await this.#answer(op, this.#open, {}, ', which was already open')
  }

  /** For a step of a batch, which may have wishes of its own. */
  answerAs({ dialog, promptText }: DialogWishes): void {
    if (this.#current) this.#current.wishes = { dialog, promptText }
  }

  #onOpen(dialog: Dialog): void {
    this.#open = dialog
    const current = this.#current
    if (!current || current.op.isOver) return
    const { op, wishes } = current
    current.firstAt ??= Date.now()
    if (++current.count > LOOP_DIALOGS && Date.now() - current.firstAt > current.patienceMs) {
      op.abort(
        new ToolError(
          'DIALOG_OPEN',
          `The page keeps opening dialogs. The latest is ${describe(dialog, op.redactor)}. Close the tab.`,
        ),
      )
      return
    }
    const isRefusal = dialog.type === 'beforeunload' && wishes.dialog !== 'accept'
    if (dialog.type !== 'beforeunload') {
      const trace = op.trace.steps?.at(-1) ?? op.trace
      trace.dialogs = [...(trace.dialogs ?? []), op.redactor.clip(dialog.message, LIMITS.messageChars)].slice(0, TRACED)
    }
    const answered = this.#answer(op, dialog, isUnforeseen(op, dialog) ? {} : wishes)
    if (!isRefusal) return
    const message =
      'The page says that it has unsaved changes, so it stays. Save them, or pass dialog: "accept" to lose them.'
    op.abort(new ToolError('UNSAVED_CHANGES', message))
    op.onEnd(() => answered)
  }

  async #answer(
    op: Operation,
    dialog: Dialog,
    { dialog: wish, promptText }: DialogWishes,
    remark: string = '',
  ): Promise<void> {
    const accept = wish === 'accept' && (!dialog.isBlocked || dialog.type === 'beforeunload')
    const canRetry = !accept && !dialog.isBlocked && !remark && (dialog.type === 'confirm' || dialog.type === 'prompt')
    const advice = canRetry ? ' To agree, act again with dialog: "accept".' : ''
    this.#open = undefined
    this.#tell({
      kind: 'dialog',
      text: `${accept ? 'Accepted' : 'Dismissed'} ${describe(dialog, op.redactor)}${remark}.${advice}`,
    })
    // The user may have been quicker.
    await this.#session
      .send('Page.handleJavaScriptDialog', { accept, promptText: promptText ?? dialog.defaultPrompt })
      .catch(() => {})
  }
}
