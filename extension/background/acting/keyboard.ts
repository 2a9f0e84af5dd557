import { ToolError } from '../../../protocol/errors.ts'
import { characterKey, graphemes, type Keystroke } from '../../../protocol/keys.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { ignoring, type Operation } from '../operation.ts'
import { documentFor, focusedIn, type Place, requireFocusIn, requireOnShow } from '../reading/frames.ts'
import { keepSecret } from '../reading/secrets.ts'
import { admitFocused } from '../sites/closed-frames.ts'
import { requireDebugger } from '../tabs/entering.ts'
import type { Tab } from '../tabs/tab.ts'
import { act } from './act.ts'
import { sendPromptly } from './promptly.ts'
import { find, patiently } from './target.ts'

/** Short texts get a frame for each key, which is what rows of code boxes need to pass the focus on. */
const FRAMED_KEYS = 12
const PROGRESS_KEYS = 50

/** Runs `send` with the focus where the call wants its keys: in `selector`, else wherever it is in that document. */
export async function withKeyboard(
  op: Operation,
  tab: Tab,
  { selector, frameId }: Place,
  forTyping: boolean,
  send: (document: PageDocument) => Promise<void>,
): Promise<void> {
  const named = selector
    ? (await find(op, tab, { selector, frameId })).document
    : await documentFor(op, tab, { frameId })
  if (!selector) await requireOnShow(op, tab, named, 'enabled')
  const document = selector ? named : (await focusedIn(op, tab, named)).document
  tab.actedIn = named
  await act(op, tab, document, async () => {
    if (selector) await document.call(op, 'focus', { forTyping })
    else if (!named.isTop) await document.call(op, 'focusWindow', null)
    await send(document)
  })
}

async function sendKey(op: Operation, tab: Tab, to: PageDocument, stroke: Keystroke, holdMs?: number): Promise<void> {
  const named = tab.actedIn
  await admitFocused(op, tab)
  return sendPromptly(op, to, async () => {
    if (named) await patiently(op, named, () => requireFocusIn(op, tab, named))
    await requireDebugger(op, tab)
    await tab.input.key(op, stroke, holdMs)
  })
}

/** Sends one key to whatever has the focus in `document`. */
export async function pressKey(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  stroke: Keystroke,
  holdMs?: number,
): Promise<void> {
  await document.call(op, 'guardKeys', null)
  await sendKey(op, tab, document, stroke, holdMs)
}

export async function typeText(op: Operation, tab: Tab, document: PageDocument, text: string): Promise<void> {
  const characters = graphemes(text.replace(/\r\n?/g, '\n'))
  const focus = await document.call(op, 'focused', null)
  if (focus.secret) keepSecret(tab.conversation.secrets, text)
  if (!focus.editable) op.note('The focus was not in a text field, so the keys may have entered nothing.')
  await document.call(op, 'guardKeys', null)
  let sent = 0
  try {
    for (const character of characters) {
      if (sent > 0 && characters.length <= FRAMED_KEYS && focus.isBox) {
        await document.call(op, 'nextFrame', null).catch(ignoring(op, 'STALE_FRAME'))
      }
      if (document.isGone)
        throw new ToolError('TARGET_CHANGED', 'The page navigated while the text was typed. Look before going on.')
      await sendKey(op, tab, document, characterKey(character))
      if (++sent % PROGRESS_KEYS === 0) op.count(sent, characters.length)
    }
  } finally {
    const isWhole = sent === characters.length
    op.report({ completed: isWhole ? undefined : sent, requested: isWhole ? undefined : characters.length })
  }
}
