import { descendants, hasMoreElementsThan, isWithin, matches, shadowOf, treesBelow } from '../dom/dom.ts'
import { isDrawn } from '../dom/visibility.ts'
import { editorOf, MODEL_HOLDERS } from '../semantics/code-editors.ts'
import { factsOf, mention, SHOWN_VALUE_CHARS, safeValue } from '../semantics/controls.ts'
import { declaredRole, FIELD_ROLES } from '../semantics/roles.ts'
import { holdsMoreThanItGives, type Undrawn, undrawnAround, undrawnWithin } from '../semantics/undrawn.ts'
import type { ReadContext } from './context.ts'
import { briefSelectorOf } from './css-selector.ts'
import { controlsIn, type Line } from './lines.ts'

// Says what a result leaves out that paging will not reach. The worker makes the result's `partial` of these sentences.

const SELECTOR_CHARS = 160
const SHADOW_SEARCH_ELEMENTS = 5_000
/** Fewer changed lines than this do not pass for the whole of a list. */
const LISTED_LINES = 3

export function nameFor(page: ReadContext, element: Element): string {
  if (declaredRole(element) === 'textbox') return page.refs.refOf(element)
  const selector = briefSelectorOf(page, element)
  return selector.length <= SELECTOR_CHARS ? page.redactor.quote(selector, SELECTOR_CHARS) : mention(page, element)
}

function countOf({ unit, drawn, total, isEstimate }: Undrawn): string {
  return total === undefined
    ? `${drawn} of an unknown number of ${unit}`
    : `${drawn} of ${isEstimate ? 'about ' : ''}${total} ${unit}`
}

/** One sentence for each scroller. A count that the page states may be that of all its pages. */
function ofLists(page: ReadContext, lists: Undrawn[]): string[] {
  return [...Map.groupBy(lists, ({ scroller }) => scroller)].map(([scroller, parts]) => {
    const subject = scroller === document.documentElement ? 'The page' : nameFor(page, scroller)
    const mayHavePages = parts.some(({ unit, isEstimate }) => unit === 'rows' && !isEstimate)
    return `${subject} draws ${parts.map(countOf).join(' and ')}: scroll it${mayHavePages ? ' or turn its pages' : ''} for the rest, or use extract.`
  })
}

function ofEditor(name: string): string {
  return `The editor ${name} draws only part of its text: read it by its ref, or scroll it for the rest. A fill replaces all of it.`
}

/** Undefined if `shownChars` of the field's value are all of it. */
export function ofValue(page: ReadContext, field: Element, shownChars: number, name: () => string): string | undefined {
  if (holdsMoreThanItGives(page, field)) return ofEditor(name())
  const length = safeValue(page, field, Number.POSITIVE_INFINITY)?.length ?? 0
  return length > shownChars
    ? `The value of ${name()} has ${length} characters and is cut here: use read for all of it.`
    : undefined
}

/** For the lines of a view, or with `areChanges` for those that an action changed. */
export function omittedFrom(page: ReadContext, lines: Line[], areChanges: boolean): string[] {
  // The agent has had the value of the field that it is working on.
  const known = areChanges && page.action.target && editorOf(page.action.target)
  const values = lines.flatMap(controlsIn).flatMap(({ control }) => {
    const { role, value = '' } = factsOf(page, control)
    const mayBeCut = value.endsWith('…') || (FIELD_ROLES.has(role) && !(control instanceof HTMLInputElement))
    if (!mayBeCut || control === known || control instanceof HTMLSelectElement) return []
    return ofValue(page, control, SHOWN_VALUE_CHARS, () => page.refs.refOf(control)) ?? []
  })
  if (areChanges && lines.length < LISTED_LINES) return values
  const isListed = ({ list }: Undrawn): boolean =>
    !areChanges || lines.filter(({ start }) => isWithin(start, list)).length >= LISTED_LINES
  const lists = undrawnAround(
    page,
    lines.map(({ start }) => start),
  )
  return [...values, ...ofLists(page, lists.filter(isListed))]
}

export function editorsIn(root: Element): Element[] {
  const hosts = hasMoreElementsThan(root, SHADOW_SEARCH_ELEMENTS) ? [] : [root, ...descendants(root, '*')]
  const trees = hosts.flatMap((host) => shadowOf(host) ?? []).flatMap((shadow) => [...treesBelow(shadow)])
  // Chrome finds one class much faster than it matches a list of them.
  const inside = MODEL_HOLDERS.split(',').flatMap((css) => [root, ...trees].flatMap((tree) => descendants(tree, css)))
  return [...(matches(root, MODEL_HOLDERS) ? [root] : []), ...inside].filter(isDrawn)
}

/** For a result that stands for all that is in `root`. See `undrawnWithin` for `thorough`. */
export function omittedWithin(page: ReadContext, root: Element, thorough?: boolean): string[] {
  const editors = editorsIn(root).filter((editor) => holdsMoreThanItGives(page, editor))
  const lists = undrawnWithin(page, root, thorough).filter(({ list }) => !editors.includes(list))
  return [...editors.map((editor) => ofEditor(nameFor(page, editor))), ...ofLists(page, lists)]
}

/** For the lists that these elements are rows of. */
export function omittedAround(page: ReadContext, elements: Element[]): string[] {
  return ofLists(page, undrawnAround(page, elements))
}
