import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Locator } from '../../../protocol/trace.ts'
import { attribute, closest, firstElement, isWithin, lineage, matches, rawText } from '../dom/dom.ts'
import { referenced } from '../dom/fields.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from './clickables.ts'
import type { SemanticsContext } from './context.ts'
import { factsOf } from './controls.ts'
import { type Hints, hintsOf, lookAlikesOf } from './look-alikes.ts'
import { rowWordsOf } from './row-words.ts'
import { cellsOf, rowOf } from './rows.ts'

const SECTIONS = 'dialog, form, fieldset, section, nav, aside, [role$=dialog], [role=region], [role=group], [role=menu]'
const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa']
const MOST_WRAPPERS = 4
const MOST_LOOK_ALIKES = 20

/** The label of a dialog, form or region, or the heading with which it starts. */
export function titleOfSection(section: Element): string {
  let first = firstElement(section)
  const isHeading = (): boolean => first !== null && matches(first, 'legend, h1, h2, h3, h4')
  for (let depth = 0; first && depth < MOST_WRAPPERS && !isHeading() && !matches(first, SECTIONS); depth++)
    first = firstElement(first)
  const [heading] = [...referenced(section, 'aria-labelledby'), ...(first && isHeading() ? [first] : [])]
  return attribute(section, 'aria-label') ?? (heading ? rawText(heading) : '')
}

/** The titles of the sections around an element, the nearest first. */
export function sectionsAround(page: SemanticsContext, element: Element): string[] {
  const sections = [...lineage(element)].filter((above) => above !== element && matches(above, SECTIONS))
  return sections
    .map((section) => page.redactor.clip(foldSpace(titleOfSection(section)), LIMITS.nameChars))
    .filter(Boolean)
}

export function isInDialog(element: Element): boolean {
  return closest(element, (at) => matches(at, 'dialog, [role$=dialog]')) !== undefined
}

export function testIdOf(element: Element): string | undefined {
  return TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? undefined
}

/** Only what none of its look-alikes has too. An element that has no name to go by keeps its ID in any case. */
function tellingHints(
  page: SemanticsContext,
  element: Element,
  others: Element[],
  isNameless: boolean,
): Hints | undefined {
  if (others.length === 0 && !isNameless) return undefined
  const theirs = others.slice(0, MOST_LOOK_ALIKES).map((other) => hintsOf(page, other))
  const own = hintsOf(page, element)
  const kinds = (['id', 'field', 'heading', 'holds', 'href'] as const).filter((kind) =>
    others.length > 0 ? theirs.every((hints) => hints[kind] !== own[kind]) : kind === 'id' || kind === 'field',
  )
  return Object.fromEntries(kinds.flatMap((kind) => (own[kind] ? [[kind, own[kind]]] : [])))
}

export function locatorOf(page: SemanticsContext, element: Element): Locator {
  const short = (text: string | undefined): string | undefined =>
    text ? page.redactor.clip(foldSpace(text), LIMITS.nameChars) : undefined
  const { role, name, guessed } = factsOf(page, element)
  const text = roleOf(page, element) ? undefined : short(shortText(page, element, LIMITS.nameChars))
  const row = rowOf(element)
  const [section] = sectionsAround(page, element)
  const inDialog = isInDialog(element)
  const isRival = (other: Element): boolean =>
    !isWithin(other, element) &&
    !isWithin(element, other) &&
    (!section || sectionsAround(page, other).includes(section)) &&
    isInDialog(other) === inDialog
  const rowWords = rowWordsOf(page, element, text ?? name)
  const isInRecord = rowWords.cells?.some((cell) => cell.isOwn && cell.text !== (text ?? name))
  const lookAlikes = lookAlikesOf(page, element, isInRecord ? row : undefined)?.filter(isRival) ?? []
  return {
    role,
    name,
    isGuessed: guessed,
    text,
    row: short(row && cellsOf(row).join(' | ')),
    ...rowWords,
    section,
    inDialog: inDialog || undefined,
    testId: short(testIdOf(element)),
    hasLookAlikes: lookAlikes.length > 0 || undefined,
    hints: tellingHints(page, element, lookAlikes, !name || guessed === true || text !== undefined),
  }
}
