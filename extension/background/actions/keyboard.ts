import { ToolError } from '../../../protocol/errors.ts'
import { characterKey, graphemes, type Keystroke } from '../../../protocol/keys.ts'
import { ignoring } from '../base/operation.ts'
import { checksFor, consentToKeys } from '../consent/checks.ts'
import type { Step } from '../consent/step.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitFocused } from '../guards/blocked-frames.ts'
import { passGate } from '../guards/gate.ts'
import { bestEffort, focusedIn, requireFocusIn, requireOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { documentFor, type Scope } from '../reading/frames.ts'
import { act } from './act.ts'
import { sendUnlessStale } from './late-input.ts'
import { keepSecret } from './secrets.ts'
import { find, retryUntilActionable } from './target.ts'

/** Short texts get a frame for each key, which is what rows of code boxes need to pass the focus on. */
const FRAMED_KEYS = 12
const PROGRESS_KEYS = 50
/** Tab and Enter may move the focus to another field. */
const FIELD_BREAK = /[\t\n]/

/** The keys that may set something off are judged one by one, as they are sent. */
export const KEYS: Step = { gesture: 'edit', doing: 'send keys to', at: 'focus' }

/** Runs `send` with the focus where the call wants its keys: in `selector`, else wherever it is in that document. */
export async function withKeyboard(
  context: ToolContext,
  { selector, frameId }: Scope,
  forTyping: boolean,
  send: (document: PageDocument) => Promise<void>,
): Promise<void> {
  const { op, tab } = context
  const focusedDocument = async (): Promise<{ named: PageDocument; document: PageDocument }> => {
    const named = await documentFor(context, { frameId })
    await requireOnShow(op, named, 'enabled')
    return { named, document: (await focusedIn(op, tab.documents, named)).document }
  }
  // Before the focus is looked at, which a page that is loading may still move.
  tab.documents.top?.callAhead(op, 'untilTakesInput', null)
  const found = selector
    ? (await find(context, { selector, frameId }, { step: { ...KEYS, at: undefined } })).document
    : undefined
  const { named, document } = found
    ? { named: found, document: found }
    : await passGate(context, focusedDocument, checksFor(KEYS))
  context.actedIn = named
  await act(context, document, async () => {
    if (selector) await document.call(op, 'focus', { forTyping })
    else if (!named.isTop) await document.call(op, 'focusWindow', null)
    await send(document)
  })
}

async function sendKey(context: ToolContext, to: PageDocument, strokes: Keystroke[], holdMs?: number): Promise<void> {
  const { op, tab } = context
  const named = context.actedIn
  await admitFocused(context)
  return sendUnlessStale(context, to, async () => {
    if (named) await retryUntilActionable(op, named, () => requireFocusIn(op, named))
    await tab.attachment.require(op)
    await tab.input.keys(op, strokes, holdMs)
  })
}

/** Sends one key, or several that are down together, to whatever has the focus in `document`. */
export async function pressKey(
  context: ToolContext,
  document: PageDocument,
  stroke: Keystroke | Keystroke[],
  holdMs?: number,
): Promise<void> {
  const { op } = context
  await consentToKeys(context, [stroke].flat())
  if ([stroke].flat().some(({ text = '' }) => text.trim()))
    document.callAhead(op, 'focused', null, ({ secret }) => secret && Object.assign(op.trace, { isSecret: true }))
  await document.call(op, 'guardKeys', null)
  await sendKey(context, document, [stroke].flat(), holdMs)
}

/** Of the text that is left to type, the part before the next break goes into the field that has the focus. */
function keepTyped(context: ToolContext, document: PageDocument, rest: string): Promise<void> {
  return keepSecret(context, document, rest.split(FIELD_BREAK, 1).join(''))
}

async function keepIfSecret(context: ToolContext, rest: string): Promise<void> {
  const { op, tab } = context
  const focus = await bestEffort(op, focusedIn(op, tab.documents, await tab.documents.main(op)))
  if (focus?.secret) await keepTyped(context, focus.document, rest)
}

/** Gives what the keys added to the field, if that can be told. */
export async function typeText(
  context: ToolContext,
  document: PageDocument,
  text: string,
  { onlyIntoSecrets = false }: { onlyIntoSecrets?: boolean } = {},
): Promise<string | undefined> {
  const { op } = context
  const plain = text.replace(/\r\n?/g, '\n')
  const characters = graphemes(plain)
  const focus = await document.call(op, 'focused', null)
  if (focus.secret) await keepTyped(context, document, plain)
  op.onEnd(() => context.conversation.vault.claimTyped(plain))
  if (!focus.editable) op.note('The focus was not in a text field, so the keys may have entered nothing.')
  document.callAhead(op, 'guardKeys', null)
  await document.call(op, 'beginTyping', null)
  const firstBreak = characters.findIndex((character) => FIELD_BREAK.test(character))
  /** How many keys are sure to land in a text field. */
  const inField = !focus.editable ? 0 : firstBreak < 0 ? characters.length : firstBreak + 1
  let sent = 0
  const requireFocusKept = async (isDone: boolean): Promise<string | undefined> => {
    const typing = await document.call(op, 'typingState', { isDone }).catch(ignoring(op, 'STALE_FRAME'))
    if (typing?.wasKeyStopped) sent--
    if (typing?.wasKeyStopped || (typing?.hasStrayed && !isDone)) throw focusMoved(sent)
    return typing?.entered
  }
  try {
    for (const character of characters) {
      if (sent > 0 && characters.length <= FRAMED_KEYS && focus.isBox) {
        await document.call(op, 'nextFrame', null).catch(ignoring(op, 'STALE_FRAME'))
      }
      // The page stops a key that strays within its own document, but cannot stop one that goes to another frame.
      if (sent > 0 && !document.isGone) await requireFocusKept(false)
      if (document.isGone)
        throw new ToolError('TARGET_CHANGED', 'The page navigated while the text was typed. Look before going on.')
      if (FIELD_BREAK.test(characters[sent - 1] ?? '')) await keepIfSecret(context, characters.slice(sent).join(''))
      if (onlyIntoSecrets && !(await document.call(op, 'focused', null)).secret) throw focusMoved(sent)
      const strokes = [characterKey(character)]
      if (await consentToKeys(context, strokes, sent < inField)) await document.call(op, 'guardKeys', null)
      await sendKey(context, document, strokes)
      if (++sent % PROGRESS_KEYS === 0) op.count(sent, characters.length)
    }
    return document.isGone ? undefined : await requireFocusKept(true)
  } finally {
    const isWhole = sent === characters.length
    op.report({ completed: isWhole ? undefined : sent, requested: isWhole ? undefined : characters.length })
  }
}

function focusMoved(typed: number): ToolError {
  const advice = 'The rest was not typed. Look before going on.'
  return new ToolError('TARGET_CHANGED', `The focus left the field after ${typed} characters. ${advice}`)
}
