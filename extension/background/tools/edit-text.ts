import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { copyAll, fillEditor } from '../actions/editors.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { excerptOf, findPhrase, firstDifference, narrow, type Span } from '../actions/phrase.ts'
import { findReady } from '../actions/target.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

type Edit = { before: string; expected: string; changed: Span }

const UNREACHABLE = 'This editor draws only part of its text, and offers no way to the rest.'

/** The whole text is compared. Only the part around the change, or around the first difference, is shown. */
function reportEdit(op: Operation, { before, expected, changed }: Edit, actual: string | undefined): void {
  const at = actual === undefined || actual === expected ? undefined : firstDifference(expected, actual)
  const show = (text: string): string =>
    op.redactor.clip(
      excerptOf(text, at === undefined ? changed : { start: at, end: at }, op.redactor),
      LIMITS.observedChars,
    )
  op.report({ expected: show(expected) })
  if (actual === undefined) {
    op.note('The page removed the field in answer, so its text could not be read back.')
    return
  }
  op.report({ actual: show(actual), matches: at === undefined })
  if (at === undefined) return
  if (actual === before)
    throw new ToolError('VALUE_REJECTED', 'The page did not take the change. Look for a message from it.')
  // Editors add and drop white space by themselves.
  if (actual.replace(/\s/g, '') !== expected.replace(/\s/g, ''))
    throw new ToolError('VALUE_REJECTED', 'The text has changed, but not as asked. Read it before you go on.')
}

async function select(context: ToolContext, document: PageDocument, span: Span, text: string): Promise<boolean> {
  const { op } = context
  op.markDispatched()
  const isSelected = await document.call(op, 'selectText', { ...span, text })
  // An editor learns of the selection a moment later.
  await document.call(op, 'nextFrame', null)
  return isSelected
}

/** Editors put what is typed at the edge of a link outside it. So there the new words go in first, and then the old go. */
async function replaceSelected(
  context: ToolContext,
  document: PageDocument,
  { start, end, value }: Span & { value: string },
  before: string,
): Promise<void> {
  const { op } = context
  const edge = /^.+$/.test(value) ? await document.call(op, 'linkEdge', null) : null
  if (!edge) return changeUnlessStale(op, document, 'replaceSelection', { value })
  const [firstLetter = ''] = before.slice(start, end)
  const inside = start + (edge === 'start' ? firstLetter.length : 0)
  const steps = [
    { start: inside, end: inside, value },
    { start: inside + value.length, end: end + value.length, value: '' },
    { start, end: inside, value: '' },
  ]
  let length = before.length
  for (const step of steps.filter((one) => one.value || one.start < one.end)) {
    const { text = '' } = (await document.call(op, 'editedText', null)) ?? {}
    if (text.length !== length || !(await select(context, document, step, text))) return
    await changeUnlessStale(op, document, 'replaceSelection', { value: step.value })
    await document.call(op, 'nextFrame', null)
    length += step.value.length - (step.end - step.start)
  }
}

export async function editText(context: ToolContext, args: Omit<Arguments<'edit_text'>, 'tabId'>): Promise<void> {
  const { op } = context
  const [phrase = '', replacement] = [args.find, args.replace].map((text) => text?.replace(/\r\n?/g, '\n'))
  const isReplacing = replacement !== undefined
  const wanted = isReplacing
    ? ({ step: { gesture: 'edit', doing: 'edit' } } as const)
    : ({ step: 'look', need: 'visible' } as const)
  const [{ document }, plan] = await findReady(context, args, wanted, (target) =>
    target.document.call(op, 'planEdit', { isReplacing }),
  )
  const before = plan.isPartial && isReplacing ? await copyAll(context, document) : plan.text
  if (plan.isPartial && !(isReplacing && before))
    throw new ToolError('NOT_EDITABLE', `${UNREACHABLE} Select with keys or the pointer.`)
  const found = findPhrase(before, phrase, op.redactor)

  if (!isReplacing) {
    await act(context, document, async () => {
      if (!(await select(context, document, found, before)))
        throw new ToolError(
          'NOT_EDITABLE',
          'This field offers no way to select a part of its text. Pass replace, or use keys.',
        )
    })
    return op.report({ expected: op.redactor.clip(phrase, LIMITS.observedChars) })
  }

  const { value, ...span } = narrow(before, found, replacement)
  const expected = before.slice(0, span.start) + value + before.slice(span.end)
  await act(context, document, async () => {
    if (expected === before) return
    if (!plan.isPartial && (await select(context, document, span, before)))
      await replaceSelected(context, document, { ...span, value }, before)
    // These hold plain text, which loses nothing by being replaced whole.
    else if (plan.isField) await changeUnlessStale(op, document, 'fillField', { value: expected })
    else await fillEditor(context, document, expected)
  })
  const now = await document.call(op, 'editedText', null).catch(ignoring(op, 'STALE_FRAME'))
  const actual = now?.isPartial ? await copyAll(context, document) : now?.text
  reportEdit(op, { before, expected, changed: { start: span.start, end: span.start + value.length } }, actual)
}
