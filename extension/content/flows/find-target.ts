import { fits, type Pattern } from '../../../protocol/flows/pattern.ts'
import type { Target } from '../../../protocol/flows/step.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { attribute, closest, descendants, isWithin, tagOf, treesBelow } from '../dom/dom.ts'
import { blockerOf } from '../dom/visibility.ts'
import type { LocateContext } from '../locate/context.ts'
import { findAll, isUsable } from '../locate/locate.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { mention, safeValue } from '../semantics/controls.ts'
import { isInDialog, sectionsAround, testIdOf } from '../semantics/locator.ts'
import { hintsOf } from '../semantics/look-alikes.ts'
import { nameOf } from '../semantics/names.ts'
import { ariaRole, declaredRole } from '../semantics/roles.ts'
import { rowOf } from '../semantics/rows.ts'
import { namedRowOf } from './in-row.ts'
import { elementsSaying } from './sayings.ts'

type Found = { elements: Element[]; doubt?: string }

const LISTED = 8
const SCRIPTED_ROLE = /^(clickable|draggable)$/
const PRESSED_ROLE = /^(button|link|clickable|menuitem|tab)$/
/** Decoration around a name, such as an arrow, a colon or the star of a required field. */
const TRIMMINGS = /^[^\p{L}\p{N}+-]+|[^\p{L}\p{N}+-]+$/gu

function everyElement(): Element[] {
  return [...treesBelow(document)].flatMap((tree) => descendants(tree, 'body, body *, :host *'))
}

function hasRole(page: LocateContext, element: Element, role: string): boolean {
  if (SCRIPTED_ROLE.test(role)) return !declaredRole(element) && roleOf(page, element) === role
  return (declaredRole(element) ?? (ariaRole(element) || tagOf(element))) === role
}

/** The same words in another letter case or decoration. Other words make another name. */
function fitsLoosely(pattern: Pattern, name: string): boolean {
  const last = pattern.length - 1
  const bare = pattern.map((piece, index) =>
    last === 0 ? piece.replace(TRIMMINGS, '') : index === last ? piece.replace(/[\s:*…]+$/, '') : piece,
  )
  return (
    bare.join('') !== '' &&
    fits(
      bare.map((piece) => piece.toLowerCase()),
      name.replace(last === 0 ? TRIMMINGS : /[\s:*…]+$/, '').toLowerCase(),
    )
  )
}

function hasTestId(element: Element, { testId }: Target): boolean {
  return testId !== undefined && fits(testId, testIdOf(element) ?? '')
}

function hasMark(element: Element, target: Target): boolean {
  return (
    hasTestId(element, target) ||
    (['id', 'field'] as const).some((kind) => target[kind] === attribute(element, kind === 'id' ? 'id' : 'name'))
  )
}

function firstNotEmpty(...ways: (() => Element[])[]): Element[] {
  for (const way of ways) {
    const found = way()
    if (found.length > 0) return found
  }
  return []
}

/** Those that are called what the target says. `isThere` keeps to its row and to what can be used. */
function named(page: LocateContext, target: Target, isThere: (element: Element) => boolean): Element[] {
  const { role, name, text, css, guessed } = target
  if (css) return findAll(page, css).filter(isThere)
  if (text) return elementsSaying(page, text).filter(isThere)
  const all = everyElement()
  const controls = all
    .filter((element) => (role ? hasRole(page, element, role) : !name || declaredRole(element)))
    .filter(isThere)
  const nameFor = (element: Element): string =>
    roleOf(page, element) ? nameOf(page, element) : (attribute(element, 'aria-label') ?? '')
  if (!name) return role ? controls : controls.filter((element) => hasMark(element, target))
  const isPressed = (element: Element): boolean => PRESSED_ROLE.test(roleOf(page, element) ?? '')
  return firstNotEmpty(
    () => controls.filter((element) => fits(name, nameFor(element))),
    () => controls.filter((element) => fitsLoosely(name, nameFor(element))),
    () => controls.filter((element) => guessed && hasMark(element, target)),
    // A link that has become a button is the same control, if its name and its mark both say so.
    () =>
      all.filter(
        (element) =>
          PRESSED_ROLE.test(role ?? '') &&
          hasMark(element, target) &&
          isPressed(element) &&
          fitsLoosely(name, nameFor(element)) &&
          isThere(element),
      ),
    // Whether something listens for clicks can be told only once the page has set that up.
    () =>
      role === 'clickable'
        ? elementsSaying(page, name).filter(
            (element) => !closest(element, (at) => declaredRole(at) !== undefined) && isThere(element),
          )
        : [],
  )
}

function hintsIn({ id, field, heading, holds, href }: Target): [keyof ReturnType<typeof hintsOf>, Pattern][] {
  const given = { id: id && [id], field: field && [field], heading, holds, href }
  return (['id', 'field', 'heading', 'holds', 'href'] as const).flatMap((kind) =>
    given[kind] ? [[kind, given[kind]]] : [],
  )
}

function inSection(page: LocateContext, all: Element[], target: Target): Found {
  const { section, inDialog } = target
  const placed = inDialog
    ? all.filter(isInDialog)
    : firstNotEmpty(
        () => all.filter((element) => !isInDialog(element)),
        () => (section ? all : []),
        () => all.filter((element) => hasTestId(element, target)),
        () => (target.role && target.inDialog === undefined ? all : []),
      )
  const titled = section
    ? placed.filter((element) =>
        sectionsAround(page, element).some((title) => fits(section, title) || fitsLoosely(section, title)),
      )
    : placed
  if (titled.length > 0 || all.length === 0) return { elements: titled }
  // A redesign may drop a title. One that is under another title is another control.
  const untitled = placed.filter((element) => sectionsAround(page, element).length === 0 || hasTestId(element, target))
  return !inDialog && placed.length === 1 && untitled.length === 1
    ? { elements: untitled }
    : { elements: [], doubt: 'There is one of that name, but in another part of the page.' }
}

/** Links to one address are one control. */
function distinctLinks(all: Element[]): Element[] {
  const addresses = new Set(
    all.map((element) =>
      element instanceof HTMLAnchorElement && !/^(#|javascript:|$)/.test(attribute(element, 'href') ?? '')
        ? element.href
        : element,
    ),
  )
  return addresses.size === 1 ? all.slice(0, 1) : all
}

function byHints(page: LocateContext, all: Element[], target: Target): Found {
  const hints = hintsIn(target)
  const fitting = all.filter((element) => {
    const own = hints.length > 0 ? hintsOf(page, element) : {}
    return (
      hasTestId(element, target) || hints.some(([kind, pattern]) => own[kind] !== undefined && fits(pattern, own[kind]))
    )
  })
  if (fitting.length > 0) return { elements: fitting }
  const needsHint = hints.some(([kind]) => !target.guessed || (kind !== 'id' && kind !== 'field'))
  return needsHint && all.length > 0
    ? { elements: [], doubt: 'There is one of that name, but it seems to be a look-alike.' }
    : { elements: all }
}

/** The name says one element, and the test ID another. */
function rivalOf(page: LocateContext, found: Element, target: Target, row: Element | undefined): Element | undefined {
  if (!target.testId || hasTestId(found, target)) return undefined
  const isRival = (other: Element): boolean =>
    hasTestId(other, target) && roleOf(page, other) !== undefined && isUsable(page, other) && !isWithin(found, other)
  return (row ? descendants(row, '*') : everyElement()).find(isRival)
}

function find(page: LocateContext, target: Target): Found {
  const rowFor = (element: Element): Element | undefined => (target.row ? namedRowOf(page, element, target) : undefined)
  const fitting = named(
    page,
    target,
    (element) => (!target.row || rowFor(element) !== undefined) && isUsable(page, element),
  )
  // A code editor keeps a field of its own inside it, which takes the keys.
  const isHelper = (element: Element): boolean => fitting.some((other) => other !== element && isWithin(element, other))
  const all = target.role === 'textbox' ? fitting.filter((element) => !isHelper(element)) : fitting
  const reachable = firstNotEmpty(
    () => all.filter((element) => !blockerOf(element)),
    () => all,
  )
  const placed = inSection(page, reachable, target)
  // Nothing but its words may pick a row: an ID could be that of another record by now.
  const rows = new Set(placed.elements.map((element) => rowFor(element) ?? rowOf(element)))
  if (placed.doubt || (rows.size > 1 && target.row)) return placed
  const { elements, doubt } = byHints(page, placed.elements, target)
  const [only, second] =
    rows.size > 1 && !rows.has(undefined) && hintsIn(target).length === 0 ? placed.elements : distinctLinks(elements)
  const rival = only && !second && rivalOf(page, only, target, rowFor(only))
  if (rival) return { elements: [], doubt: `Its test ID is now on the ${mention(page, rival)}.` }
  return { elements: second ? (elements.length > 1 ? elements : placed.elements) : only ? [only] : [], doubt }
}

export function findTarget(page: LocateContext, { target }: { target: Target }): PageAnswer<'findTarget'> {
  page.probe.forgetListeners()
  const { elements, doubt } = find(page, target)
  const found = elements.slice(0, LISTED).map((element) => {
    const row = elements.length > 1 ? rowOf(element) : undefined
    const whole = safeValue(page, element, LIMITS.observedChars)
    return { ...page.refs.controlOf(element), whole, row: row && page.redactor.clip(shortText(page, row, 80), 80) }
  })
  return { found, doubt }
}
