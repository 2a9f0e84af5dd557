import { ToolError } from '../../../protocol/errors.ts'
import { parseKey } from '../../../protocol/keys.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../actions/act.ts'
import { lostContent, wasNotKept } from '../actions/kept-value.ts'
import { pressKey } from '../actions/keyboard.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { clickHeld } from '../actions/pointer.ts'
import { reportReadback } from '../actions/readback.ts'
import { keepSecret } from '../actions/secrets.ts'
import { findReady } from '../actions/target.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

/** An editor keeps its own selection, which only its own "select all" is sure to set. */
async function fillEditor(context: ToolContext, document: PageDocument, value: string): Promise<void> {
  const { op, tab } = context
  await document.call(op, 'focus', { forTyping: true })
  // The editor learns of the caret that came with the focus a moment later, which would undo the selection.
  await document.call(op, 'nextFrame', null)
  await pressKey(context, document, parseKey('a', [tab.input.commandKey]))
  await document.call(op, 'nextFrame', null)
  if (value) await changeUnlessStale(op, document, 'pasteIntoEditor', { value })
  else await pressKey(context, document, parseKey('Backspace', []))
}

export async function fill(context: ToolContext, args: Omit<Arguments<'fill'>, 'tabId'>): Promise<void> {
  const { op } = context
  const [{ document }, { kind, before, expected, secret }] = await findReady(context, args, {}, (target) =>
    target.document.call(op, 'planFill', { value: args.value }),
  )
  if (secret) await keepSecret(context, document, args.value)
  const edit = async ({ reaction }: Acting): Promise<void> => {
    reaction.prefetch.push({ method: 'readValue', params: null })
    if (kind === 'toggle') return clickHeld(context, document, 'target')
    if (kind === 'editor') return fillEditor(context, document, expected)
    if (context.isFollowedByInput) reaction.shortcut = 'unseen'
    await changeUnlessStale(op, document, 'fillField', { value: expected })
  }
  if (kind !== 'done') await act(context, document, edit, { beginsInPage: true })
  const now = await document.call(op, 'readValue', null).catch(ignoring(op, 'STALE_FRAME'))
  const actual = now && !now.removed ? now.actual[0] : undefined
  // The field may have put it in a form of its own. An old value that it fell back to is not the agent's.
  if (secret && actual && actual !== expected && actual !== before) await keepSecret(context, document, actual)
  const isRejected = actual !== undefined && wasNotKept({ before, expected, actual, isEditor: kind === 'editor' })
  reportReadback(op, { expected, actual, secret, isRejected })
  if (kind !== 'field' || actual === undefined || !lostContent(expected, actual)) return
  const loss = 'The field kept only a part of the value'
  if (context.hasNextStep)
    throw new ToolError('VALUE_REJECTED', `${loss}, so the batch stopped. Try another value, or go on.`)
  op.note(`${loss}.`)
}
