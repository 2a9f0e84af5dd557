import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { requireInTime } from '../input/late-input.ts'
import type { Call } from '../link/handlers.ts'
import { verbatim } from '../secrets/secrets.ts'
import { mention } from '../semantics/controls.ts'
import type { FormsContext } from './context.ts'
import { labelOf, listed, pick } from './picker/options.ts'
import { fire } from './text-edit.ts'

function nativeOptions(page: FormsContext, select: Element, values: string[]): HTMLOptionElement[] {
  const options = select instanceof HTMLSelectElement ? [...select.options] : []
  const chosen = values.map((wanted) => {
    const option = pick(page, options, wanted)
    if (option) return option
    const why = options.some((other) => other.value === wanted || labelOf(page, other) === wanted)
      ? 'is disabled'
      : 'is not an option'
    throw new ToolError(
      'NO_SUCH_OPTION',
      `${verbatim.quote(wanted)} ${why} in the ${mention(page, select)}. Choose one of its ${options.length} options.`,
      { options: listed(page, options) },
    )
  })
  return options.filter((option) => chosen.includes(option))
}

export function matchNative(page: FormsContext, { values }: { values: string[] }): PageAnswer<'matchNative'> {
  const chosen = nativeOptions(page, page.action.held(), values)
  return {
    values: chosen.map((option) => page.redactor.redact(option.value)),
    labels: chosen.map((option) => labelOf(page, option)),
  }
}

export function chooseNative(page: FormsContext, { values }: { values: string[] }, call: Call): void {
  const select = page.action.held()
  if (!(select instanceof HTMLSelectElement)) return
  const chosen = nativeOptions(page, select, values)
  select.focus()
  requireInTime(call)
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option)
  else select.selectedIndex = chosen[0]?.index ?? -1
  fire(select, 'input')
  fire(select, 'change')
}
