import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { copyAll, fillEditor } from '../actions/editors.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import {
  applied,
  asOne,
  type Change,
  changesFor,
  excerptOf,
  findPhrase,
  firstDifference,
  type Span,
} from '../actions/phrase.ts'
import { findReady } from '../actions/target.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

type Edit = { before: string; expected: string; changed: Span }

const UNREACHABLE = 'This editor draws only part of its text, and the rest cannot be reached.'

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
    op.note('The page removed the field after the input, so its text could not be read back.')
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

async function select(
  context: ToolContext,
  document: PageDocument,
  { start, end }: Span,
  text: string,
): Promise<boolean> {
  const { op } = context
  op.markDispatched()
  const isSelected = await document.call(op, 'selectText', { start, end, text })
  // An editor learns of the selection a moment later.
  await document.call(op, 'nextFrame', null)
  return isSelected
}

/** Editors put what is typed at the edge of a link outside it. So there the new words go in first, and then the old go. */
function stepsAtLinkEdge({ start, end, value }: Change, edge: 'start' | 'end', text: string): Change[] {
  const [firstLetter = ''] = text.slice(start, end)
  const inside = start + (edge === 'start' ? firstLetter.length : 0)
  return [
    { start: inside, end: inside, value },
    { start: inside + value.length, end: end + value.length, value: '' },
    { start, end: inside, value: '' },
  ].filter((step) => step.value || step.start < step.end)
}

/** From the last to the first, so that no place moves. It stops if the editor does something else. False if it cannot select. */
async function makeChanges(
  context: ToolContext,
  document: PageDocument,
  changes: Change[],
  before: string,
): Promise<boolean> {
  const { op } = context
  const steps = changes.map((change) => ({ ...change, mayMeetLink: /^.+$/.test(change.value) }))
  let text = before
  for (let step = steps.pop(); step; step = steps.pop()) {
    if (!(await select(context, document, step, text))) return text !== before
    const edge = step.mayMeetLink && (await document.call(op, 'linkEdge', null))
    if (edge) {
      steps.push(
        ...stepsAtLinkEdge(step, edge, text)
          .map((part) => ({ ...part, mayMeetLink: false }))
          .reverse(),
      )
      continue
    }
    await changeUnlessStale(op, document, 'replaceSelection', { start: step.start, end: step.end, value: step.value })
    if (steps.length === 0) break
    await document.call(op, 'nextFrame', null)
    const { length } = applied(text, [step])
    text = (await document.call(op, 'editedText', null))?.text ?? ''
    if (text.length !== length) break
  }
  return true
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

  const changes = changesFor(before, found, phrase, replacement)
  const expected = applied(before, changes)
  const changed = { start: found.start, end: found.end + expected.length - before.length }
  // Only a rich editor has formatting to keep, and a line break there goes in by a paste, which one step must do.
  const steps = plan.isRich && !changes.some(({ value }) => value.includes('\n')) ? changes : asOne(before, changes)
  await act(context, document, async () => {
    if (expected === before) return
    if (!plan.isPartial && (await makeChanges(context, document, steps, before))) return
    // These hold plain text, which loses nothing by being replaced whole.
    if (plan.isField) await changeUnlessStale(op, document, 'fillField', { value: expected })
    else await fillEditor(context, document, expected)
  })
  const now = await document.call(op, 'editedText', null).catch(ignoring(op, 'STALE_FRAME'))
  const actual = now?.isPartial ? await copyAll(context, document) : now?.text
  reportEdit(op, { before, expected, changed }, actual)
}
