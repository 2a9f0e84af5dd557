import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { ResultEvent } from '../../../protocol/result.ts'
import { quote } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'
import type { DebuggerSession, EventParams } from './debugger.ts'

export type DialogWishes = { dialog?: 'dismiss' | 'accept'; promptText?: string }
/** One from a closed site is neither read nor agreed to. Leaving that site is always allowed. */
type Dialog = EventParams<'Page.javascriptDialogOpening'> & { isClosed?: boolean }

/** More dialogs than this in one operation, for longer than its patience, are a loop that will not end. */
const LOOP_DIALOGS = 30

function describe({ type, message, isClosed }: Dialog): string {
  if (isClosed && type !== 'beforeunload') return `the ${type} of a site that is blocked or not approved`
  return type === 'beforeunload'
    ? "the page's question about leaving"
    : `the ${type} ${quote(message, LIMITS.messageChars)}`
}

/** Answers a tab's dialogs during operations, and leaves them to the user in between. */
export class Dialogs {
  /** The last operation that met a dialog. */
  metIn: Operation | undefined
  /** A batch changes these from step to step. */
  wishes: DialogWishes = {}
  readonly #session: DebuggerSession
  readonly #tell: (event: ResultEvent) => void
  #current: { op: Operation; patienceMs: number; count: number; firstAt?: number } | undefined
  #open: Dialog | undefined

  constructor(session: DebuggerSession, tell: (event: ResultEvent) => void, isOpenSite: (url: string) => boolean) {
    this.#session = session
    this.#tell = tell
    session.on('Page.javascriptDialogOpening', (dialog) =>
      this.#onOpen(isOpenSite(dialog.url) ? dialog : { ...dialog, message: '', isClosed: true }),
    )
    for (const event of ['Page.javascriptDialogClosed', 'Inspector.detached'] as const) {
      session.on(event, () => {
        this.#open = undefined
      })
    }
  }

  /** Resolves once a dialog left over from before has been dismissed. */
  async answerFor(op: Operation, wishes: DialogWishes, patienceMs: number): Promise<void> {
    this.#current = { op, patienceMs, count: 0 }
    this.wishes = wishes
    if (this.#open) await this.#answer(this.#open, {}, ', which was already open')
  }

  #onOpen(dialog: Dialog): void {
    this.#open = dialog
    const current = this.#current
    if (!current || current.op.isOver) return
    const { op } = current
    this.metIn = op
    current.firstAt ??= Date.now()
    if (++current.count > LOOP_DIALOGS && Date.now() - current.firstAt > current.patienceMs) {
      op.abort(
        new ToolError('DIALOG_OPEN', `The page opens dialogs without end, now ${describe(dialog)}. Close the tab.`),
      )
      return
    }
    const isRefusal = dialog.type === 'beforeunload' && this.wishes.dialog !== 'accept'
    const answered = this.#answer(dialog, this.wishes)
    if (!isRefusal) return
    const message =
      'The page says that it has unsaved changes, so it stays. Save them, or pass dialog: "accept" to lose them.'
    op.abort(new ToolError('UNSAVED_CHANGES', message))
    op.onEnd(() => answered)
  }

  async #answer(dialog: Dialog, { dialog: wish, promptText }: DialogWishes, remark: string = ''): Promise<void> {
    const accept = wish === 'accept' && (!dialog.isClosed || dialog.type === 'beforeunload')
    const canRetry = !accept && !dialog.isClosed && !remark && (dialog.type === 'confirm' || dialog.type === 'prompt')
    const advice = canRetry ? ' To agree, act again with dialog: "accept".' : ''
    this.#open = undefined
    this.#tell({ kind: 'dialog', text: `${accept ? 'Accepted' : 'Dismissed'} ${describe(dialog)}${remark}.${advice}` })
    // The user may have been quicker.
    await this.#session
      .send('Page.handleJavaScriptDialog', { accept, promptText: promptText ?? dialog.defaultPrompt })
      .catch(() => {})
  }
}
