import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageRequest } from '../../../protocol/page-api.ts'
import { quote } from '../../../protocol/text.ts'
import { requireInTime } from '../input/late-input.ts'
import { held } from '../locate/held.ts'
import { mention } from '../semantics/controls.ts'
import { labelOf, listed, pick } from './picker/options.ts'
import { fire } from './text-edit.ts'

function nativeOptions(select: Element, values: string[]): HTMLOptionElement[] {
  const options = select instanceof HTMLSelectElement ? [...select.options] : []
  const chosen = values.map((wanted) => {
    const option = pick(options, wanted)
    if (option) return option
    const why = options.some((other) => other.value === wanted || labelOf(other) === wanted)
      ? 'is disabled'
      : 'is not an option'
    throw new ToolError(
      'NO_SUCH_OPTION',
      `${quote(wanted)} ${why} in the ${mention(select)}. Choose one of its ${options.length} options.`,
      { options: listed(options) },
    )
  })
  return options.filter((option) => chosen.includes(option))
}

export function matchNative({ values }: { values: string[] }): PageAnswer<'matchNative'> {
  const chosen = nativeOptions(held(), values)
  return { values: chosen.map((option) => option.value), labels: chosen.map(labelOf) }
}

export function chooseNative({ values }: { values: string[] }, request: PageRequest): void {
  const select = held()
  if (!(select instanceof HTMLSelectElement)) return
  const chosen = nativeOptions(select, values)
  select.focus()
  requireInTime(request)
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option)
  else select.selectedIndex = chosen[0]?.index ?? -1
  fire(select, 'input')
  fire(select, 'change')
}
