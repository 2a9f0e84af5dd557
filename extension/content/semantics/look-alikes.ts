import { placeOf } from '../../../protocol/flows/pattern.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Locator } from '../../../protocol/trace.ts'
import { attribute, descendants, hasMoreElementsThan, lineage, matches, rawText, rootOf, tagOf } from '../dom/dom.ts'
import { isVisible } from '../dom/visibility.ts'
import { roleOf } from './clickables.ts'
import type { SemanticsContext } from './context.ts'
import { safeValue } from './controls.ts'
import { nameOf } from './names.ts'
import { declaredRole, FIELD_ROLES, TOGGLE_ROLES } from './roles.ts'

export type Hints = NonNullable<Locator['hints']>

const MOST_COMPARED = 600
const HELD_CHARS = 60
const HEADINGS = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]'
const FIELDS =
  'input, textarea, select, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=switch]'
const PRESSED = 'a, button, input, summary, [role]'

/** Words that someone chose, and no counter or hash that a build made up. */
function stable(name: string | null): string | undefined {
  const words = name?.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []
  const isWorded = words.length > 0 && words.every((word) => word.length <= 3 || /[aeiouy]/i.test(word))
  return name && isWorded && /^[a-z_][a-z_.[\]-]{2,60}\d?$/i.test(name) ? name : undefined
}

function headingBefore(element: Element): string {
  for (const around of lineage(element)) {
    if (hasMoreElementsThan(around, 5_000)) break
    const isBefore = (heading: Element): boolean =>
      Boolean(
        heading.compareDocumentPosition(element) &
          (Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_CONTAINED_BY),
      )
    const heading = descendants(around, HEADINGS).findLast(isBefore)
    if (heading) return foldSpace(rawText(heading).slice(0, LIMITS.messageChars))
  }
  return ''
}

/** All that could tell an element from another of its name. */
export function hintsOf(page: SemanticsContext, element: Element): Hints {
  const isField = FIELD_ROLES.has(declaredRole(element) ?? '') && !page.secrets.isSecret(element)
  const { redactor } = page
  const href =
    element instanceof HTMLAnchorElement && /^https?:/.test(element.href) ? placeOf(element.href, location.href) : ''
  return {
    id: stable(attribute(element, 'id')),
    field: stable(attribute(element, 'name')),
    heading: redactor.clip(headingBefore(element), LIMITS.nameChars) || undefined,
    holds: (isField && foldSpace(safeValue(page, element, HELD_CHARS) ?? '')) || undefined,
    href: redactor.clip(href, LIMITS.urlChars) || undefined,
  }
}

function wording(element: Element): string {
  if (element instanceof HTMLInputElement) return element.value
  return attribute(element, 'aria-label') ?? (hasMoreElementsThan(element, 30) ? '' : foldSpace(rawText(element)))
}

/**
 * The other visible elements in `scope` that have this one's role and name. It runs before every action, so only those
 * that are written alike are looked at. Undefined if there are too many to tell.
 */
export function lookAlikesOf(
  page: SemanticsContext,
  element: Element,
  scope: Element | undefined,
): Element[] | undefined {
  const role = roleOf(page, element)
  const isField = FIELD_ROLES.has(role ?? '') || TOGGLE_ROLES.has(role ?? '')
  const kinds = isField ? FIELDS : declaredRole(element) ? PRESSED : CSS.escape(tagOf(element))
  const type = element instanceof HTMLInputElement && element.hasAttribute('type') ? `[type=${element.type}]` : ''
  const most = isField ? MOST_COMPARED / 4 : MOST_COMPARED
  const ofKind = descendants(scope ?? rootOf(element), kinds)
  const all =
    ofKind.length > most ? ofKind.filter((other) => matches(other, CSS.escape(tagOf(element)) + type)) : ofKind
  if (all.length > most) return undefined
  const own = wording(element)
  return all.filter(
    (other) =>
      other !== element &&
      (isField || wording(other) === own) &&
      roleOf(page, other) === role &&
      (!role || nameOf(page, other) === nameOf(page, element)) &&
      isVisible(other),
  )
}
