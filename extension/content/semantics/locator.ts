import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Locator } from '../../../protocol/trace.ts'
import { attribute, firstElement, lineage, matches, rawText } from '../dom/dom.ts'
import { referenced } from '../dom/fields.ts'
import type { SemanticsContext } from './context.ts'
import { factsOf } from './controls.ts'
import { cellsOf, rowOf } from './rows.ts'

const SECTIONS = 'dialog, form, fieldset, section, nav, aside, [role$=dialog], [role=region], [role=group], [role=menu]'
const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa']

/** The label of a dialog, form or region, or the heading with which it starts. */
export function titleOfSection(section: Element): string {
  const first = firstElement(section)
  const [heading] = [
    ...referenced(section, 'aria-labelledby'),
    ...(first && matches(first, 'legend, h1, h2, h3, h4') ? [first] : []),
  ]
  return attribute(section, 'aria-label') ?? (heading ? rawText(heading) : '')
}

export function testIdOf(element: Element): string | undefined {
  return TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? undefined
}

export function locatorOf(page: SemanticsContext, element: Element): Locator {
  const short = (text: string | undefined): string | undefined =>
    text ? page.redactor.clip(foldSpace(text), LIMITS.nameChars) : undefined
  const { role, name } = factsOf(page, element)
  const row = rowOf(element)
  const sections = [...lineage(element)].filter((above) => above !== element && matches(above, SECTIONS))
  return {
    role,
    name,
    row: short(row && cellsOf(row).join(' | ')),
    section: short(sections.map(titleOfSection).find(Boolean)),
    testId: short(testIdOf(element)),
  }
}
