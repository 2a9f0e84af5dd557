import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { Picker } from '../actions/picker.ts'
import { reportReadback } from '../actions/readback.ts'
import { findReady } from '../actions/target.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'

export async function select(context: ToolContext, args: Omit<Arguments<'select'>, 'tabId'>): Promise<void> {
  const { op } = context
  const values = [...new Set(args.values ?? [args.value ?? ''])]
  const [{ document }, plan] = await findReady(
    context,
    args,
    { step: { gesture: 'choose', doing: 'choose in', choices: values } },
    (target) => target.document.call(op, 'planChoice', null),
  )
  if (plan.native && !plan.multiple && values.length !== 1) {
    throw new ToolError('INVALID_ARGUMENT', 'This select takes one choice. Give it as value.')
  }
  let chosen = { values, labels: values }
  let multiple = args.values !== undefined
  let mayBeMultiple = false
  await act(context, document, async ({ reaction }) => {
    if (!plan.native) {
      const picker = new Picker(context, document, reaction, multiple)
      const labels = await picker.choose(values).finally(() => {
        // The click that opened the list chose nothing.
        op.trace.wasDelivered = undefined
      })
      multiple = picker.isMultiple
      mayBeMultiple = picker.mayBeMultiple
      chosen = { values: labels, labels }
      return
    }
    chosen = await document.call(op, 'matchNative', { values })
    await changeUnlessStale(op, document, 'chooseNative', { values })
  })
  if (chosen.labels.some((label) => !values.includes(label)))
    op.note(`Chose ${chosen.labels.map((label) => op.redactor.quote(label)).join(', ')}.`)
  const now = await document
    .call(op, 'readChoice', { labels: chosen.labels, multiple })
    .catch(ignoring(op, 'STALE_FRAME'))
  const shaped = (list: string[]): string | string[] =>
    args.values ? (plan.native ? list : list.toSorted()) : list.join(', ')
  if (now?.showsNoChoices && mayBeMultiple) {
    op.report({ expected: shaped(chosen.values.map((value) => op.redactor.clip(value, LIMITS.observedChars))) })
    op.note(
      'Could not confirm the choice: the picker does not show it. Look before retrying, as a second click may undo it.',
    )
    return
  }
  const actual = now && !now.removed ? shaped(now.actual) : undefined
  const isKept = chosen.values.length > 0 && chosen.values.every((value) => now?.actual.includes(value))
  reportReadback(op, { expected: shaped(chosen.values), actual, isRejected: !isKept })
  if (isKept && !op.findings.matches)
    op.note('Earlier choices are still there: the picker offers no click that removes them.')
}
