import { ToolError } from '../../../protocol/errors.ts'
import { quote } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { Picker } from '../acting/picker.ts'
import { changePromptly } from '../acting/promptly.ts'
import { reportReadback } from '../acting/readback.ts'
import { findReady } from '../acting/target.ts'
import type { Operation } from '../operation.ts'
import { ignoring } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function select(op: Operation, tab: Tab, args: Omit<Arguments<'select'>, 'tabId'>): Promise<void> {
  const values = [...new Set(args.values ?? [args.value ?? ''])]
  const [{ document }, plan] = await findReady(op, tab, args, {}, (target) =>
    target.document.call(op, 'planChoice', null),
  )
  if (plan.native && !plan.multiple && values.length !== 1) {
    throw new ToolError('INVALID_ARGUMENT', 'This select takes one choice. Give it as value.')
  }
  let chosen = { values, labels: values }
  let multiple = args.values !== undefined
  await act(op, tab, document, async ({ reaction }) => {
    if (!plan.native) {
      const picker = new Picker(op, tab, document, reaction, multiple)
      const labels = await picker.choose(values)
      multiple = picker.isMultiple
      chosen = { values: labels, labels }
      return
    }
    chosen = await document.call(op, 'matchNative', { values })
    await changePromptly(op, document, 'chooseNative', { values })
  })
  if (chosen.labels.some((label) => !values.includes(label)))
    op.note(`Chose ${chosen.labels.map((label) => quote(label)).join(', ')}.`)
  const now = await document
    .call(op, 'readChoice', { labels: chosen.labels, multiple })
    .catch(ignoring(op, 'STALE_FRAME'))
  const shaped = (list: string[]): string | string[] =>
    args.values ? (plan.native ? list : list.toSorted()) : list.join(', ')
  const actual = now && !now.removed ? shaped(now.actual) : undefined
  const isKept = chosen.values.length > 0 && chosen.values.every((value) => now?.actual.includes(value))
  reportReadback(op, { expected: shaped(chosen.values), actual, isRejected: !isKept })
  if (isKept && !op.facts.matches)
    op.note('Earlier choices are still there: the picker offers no click that removes them.')
}
