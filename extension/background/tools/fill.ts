import { parseKey } from '../../../protocol/keys.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../acting/act.ts'
import { wasNotKept } from '../acting/kept-value.ts'
import { pressKey } from '../acting/keyboard.ts'
import { clickHeld } from '../acting/pointer.ts'
import { changePromptly } from '../acting/promptly.ts'
import { reportReadback } from '../acting/readback.ts'
import { findReady } from '../acting/target.ts'
import { COMMAND_KEY } from '../browser/input.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { ignoring } from '../operation.ts'
import { keepSecret } from '../reading/secrets.ts'
import type { Tab } from '../tabs/tab.ts'

/** An editor keeps its own selection, which only its own "select all" is sure to set. */
async function fillEditor(op: Operation, tab: Tab, document: PageDocument, value: string): Promise<void> {
  await document.call(op, 'focus', { forTyping: true })
  // The editor learns of the caret that came with the focus a moment later, which would undo the selection.
  await document.call(op, 'nextFrame', null)
  await pressKey(op, tab, document, parseKey('a', [COMMAND_KEY]))
  await document.call(op, 'nextFrame', null)
  if (value) await changePromptly(op, document, 'pasteIntoEditor', { value })
  else await pressKey(op, tab, document, parseKey('Backspace', []))
}

export async function fill(op: Operation, tab: Tab, args: Omit<Arguments<'fill'>, 'tabId'>): Promise<void> {
  let secret = false
  const onFound = (found: PageAnswer<'locate'>): void => {
    secret = found.secret
    if (secret) keepSecret(tab.conversation.secrets, args.value)
  }
  const [{ document }, { kind, before, expected }] = await findReady(op, tab, args, { onFound }, (target) =>
    target.document.call(op, 'planFill', { value: args.value }),
  )
  const edit = async ({ reaction }: Acting): Promise<void> => {
    reaction.looks.push({ method: 'readValue', params: null })
    if (kind === 'toggle') return clickHeld(op, tab, document, 'target')
    if (kind === 'editor') return fillEditor(op, tab, document, expected)
    if (op.isFollowedByInput) reaction.shortcut = 'unseen'
    await changePromptly(op, document, 'fillField', { value: expected })
  }
  if (kind !== 'done') await act(op, tab, document, edit, { beginsInPage: true })
  const now = await document.call(op, 'readValue', null).catch(ignoring(op, 'STALE_FRAME'))
  const actual = now && !now.removed ? now.actual[0] : undefined
  const isRejected = actual !== undefined && wasNotKept({ before, expected, actual, isEditor: kind === 'editor' })
  reportReadback(op, { expected, actual, secret, isRejected })
}
