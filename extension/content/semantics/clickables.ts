import {
  attribute,
  attributeNames,
  boxOf,
  childElements,
  closest,
  contains,
  drawnNodes,
  drawnParent,
  firstElement,
  isFrame,
  lineage,
  matches,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memo, memoWith } from '../dom/memo.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import type { ListenerKind } from '../link/probe-link.ts'
import type { SemanticsContext } from './context.ts'
import { isResizer } from './guessed-names.ts'
import { labelledBy } from './names.ts'
import { ariaRole, declaredRole } from './roles.ts'
import { isSemanticRow } from './rows.ts'

// Which elements without a control's markup a person would still click or drag.

type Contents = { controls: number; first?: Element; hasOwnText: boolean; isLarge: boolean }

const NEVER_A_CONTROL = /^(html|body|tbody|thead|dialog|main|br|slot|details)$/
const CONTAINER_TAGS = /^(form|table|ul|ol|fieldset)$/
const CONTAINER_ROLES = /^(dialog|alertdialog|menu|menubar|tablist|tabpanel|tree|grid|toolbar|radiogroup|main|region)$/
/** Markup that only something to be pressed has. */
const PRESSABLE =
  '[aria-haspopup]:not([aria-haspopup=false]), [aria-pressed], [role=columnheader][aria-sort][tabindex], [role=gridcell][aria-selected][tabindex]'
const STATES = '[aria-expanded], [aria-pressed], [aria-checked], [aria-selected], [aria-current]'
const TWIN_DEPTH = 4
const SAME_BOX_PX = 4
const DRAG_CURSORS = /^(grab|move|all-scroll|\w+-resize)$/
const DELEGATION_DEPTH = 4
const TOOLBAR_CONTROLS = 4
const SCANNED_NODES = 80

function ownCursor(element: Element): string | undefined {
  const { cursor } = styleOf(element)
  if (cursor === 'auto' || cursor === 'default') return undefined
  const parent = drawnParent(element)
  return parent && styleOf(parent).cursor === cursor ? undefined : cursor
}

/** Of the eight handles around a window, the bottom right one will do. Of those down a column, the header's will. */
function isSpareResizer(element: Element): boolean {
  const row = closest(element, (at) => tagOf(at) === 'tr' || ariaRole(at) === 'row')
  if (
    row &&
    isResizer(element) &&
    !contains(row, 'th, [role=columnheader]') &&
    boxOf(element).height > boxOf(element).width
  )
    return true
  const parent = drawnParent(element)
  if (!parent || !styleOf(element).cursor.endsWith('-resize') || childElements(parent).item(20)) return false
  const corner = [...childElements(parent)].findLast((handle) => /^(nw)?se-resize$/.test(styleOf(handle).cursor))
  return corner !== undefined && corner !== element && hasArea(corner)
}

function fillsThePage(element: Element): boolean {
  const box = boxOf(element)
  return box.width > innerWidth * 0.6 && box.height > innerHeight * 0.6
}

function kindOf(element: Element): string {
  const mark =
    attribute(element, 'class')?.trim().split(/\s/)[0] ||
    attributeNames(element).find((name) => name.startsWith('data-'))
  return `${tagOf(element)} ${mark ?? ''}`
}

function isCalendarRow(row: Element): boolean {
  const cells = [...childElements(row)]
  return cells.length > 2 && cells.every((cell) => tagOf(cell) === 'td' && rawText(cell).trim().length <= 3)
}

/** Whether the children are several things of one kind, as opposed to the parts of one thing. */
const holdsLikeItems = memo((parent: Element): boolean => {
  const tag = tagOf(parent)
  const children = childElements(parent)
  const [first, second, third] = [children.item(0), children.item(1), children.item(2)]
  if (!first) return false
  if (tag === 'tr') return isCalendarRow(parent)
  if (tag === 'tbody') return !isCalendarRow(first)
  if (tag === 'ul' || tag === 'ol') return true
  if (!second || kindOf(first) !== kindOf(second) || /^(p|br|path|label|h\d|tr)$/.test(tagOf(first))) return false
  if (third && kindOf(third) !== kindOf(first)) return false
  const isMarked = !kindOf(first).endsWith(' ')
  return isMarked || (third !== null && styleOf(parent).cursor !== 'pointer')
})

/** An item of a list whose one listener sits on the list, or a little above it. */
function isDelegatedItem(page: SemanticsContext, element: Element): boolean {
  let container = drawnParent(element)
  if (!container || !holdsLikeItems(container)) return false
  const isList = /^(ul|ol|tbody|tr)$/.test(tagOf(container))
  for (let depth = 0; container && container !== document.body && depth < DELEGATION_DEPTH; depth++) {
    if (declaredRole(container) || (depth > 0 && holdsLikeItems(container) && tagOf(container) !== 'tbody'))
      return false
    if (page.probe.listenerOn(container) === 'own' || ownCursor(container) === 'pointer') {
      return depth === 0 || (isList && (tagOf(container) === 'table' || !fillsThePage(container)))
    }
    container = drawnParent(container)
  }
  return false
}

/** What is inside, as far as a short look tells. */
function contentsOf(element: Element, isControl: (inner: Element) => unknown): Contents {
  const contents: Contents = { controls: 0, hasOwnText: false, isLarge: false }
  let scanned = 0
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner) && !isControl(inner))) {
    if (++scanned > SCANNED_NODES) return { ...contents, isLarge: true }
    if (node instanceof Text) contents.hasOwnText ||= /[\p{L}\p{N}]/u.test(node.data)
    else if (node instanceof Element && !hidesItself(node) && isControl(node)) {
      contents.controls++
      contents.first ??= node
    }
  }
  return contents
}

/** A label's or a button's inside is clicked through it. */
function isPartOfAControl(element: Element): boolean {
  const takesItsClicks = (outer: Element): boolean =>
    (outer instanceof HTMLLabelElement && outer.control !== null) ||
    (outer !== element && /^(button|link|option|tab)$/.test(declaredRole(outer) ?? ''))
  return closest(element, takesItsClicks) !== undefined
}

/** With no cursor to invite a click, a listener may only serve the controls inside, as a toolbar's does. */
function isQuietlyClickable(page: SemanticsContext, element: Element, listener: ListenerKind): boolean {
  if (fillsThePage(element) || (listener === 'none' && /^(pre|code)$/.test(tagOf(element)))) return false
  if (contentsOf(element, declaredRole).isLarge || contains(element, '[role=row]')) return false
  const { controls, hasOwnText } = contentsOf(element, (inner) => roleOf(page, inner))
  if (controls === 0) return true
  const parent = drawnParent(element)
  const isRecord = isSemanticRow(element) || (parent !== null && holdsLikeItems(parent))
  if (listener === 'none') return false
  return hasOwnText && (isRecord || controls < TOOLBAR_CONTROLS)
}

/** The one control that fills the element, so that a person sees the two as one. */
function soleControlIn(element: Element, isControl: (inner: Element) => unknown): Element | undefined {
  const { controls, first, hasOwnText, isLarge } = contentsOf(element, isControl)
  if (!first || controls > 1 || isLarge) return undefined
  const [outer, inner] = [boxOf(element), boxOf(first)]
  const isSameBox = outer.width - inner.width <= SAME_BOX_PX && outer.height - inner.height <= SAME_BOX_PX
  return !hasOwnText || isSameBox ? first : undefined
}

/** The control inside that repeats this one's role, as a custom element's own button does. */
const twinIn = memo((element: Element): Element | undefined => {
  const role = ariaRole(element) && declaredRole(element)
  const isCustom = tagOf(element).includes('-')
  if (!role || (!isCustom && !firstElement(element))) return undefined
  const inner = soleControlIn(element, declaredRole)
  const innerRole = inner && declaredRole(inner)
  return innerRole === role || (isCustom && innerRole === 'button' && /^(link|menuitem|tab)$/.test(role))
    ? inner
    : undefined
})

/** Of two twins the inner one is listed, unless the outer one says more. */
function isSpareTwin(element: Element): boolean {
  const saysMore = (outer: Element, inner: Element): boolean =>
    declaredRole(outer) !== declaredRole(inner) ||
    (matches(outer, STATES) && !matches(inner, STATES) && !isFormField(inner))
  const inner = twinIn(element)
  if (inner) return !saysMore(element, inner)
  let depth = 0
  for (const outer of lineage(element)) {
    if (depth > 0 && twinIn(outer) === element) return saysMore(outer, element)
    if (++depth > TWIN_DEPTH) break
  }
  return false
}

function scriptRole(page: SemanticsContext, element: Element): string | undefined {
  if (NEVER_A_CONTROL.test(tagOf(element)) || isFrame(element)) return undefined
  const cursor = ownCursor(element)
  const listener = page.probe.listenerOn(element)
  const isDraggable =
    attribute(element, 'draggable') === 'true' ||
    DRAG_CURSORS.test(cursor ?? '') ||
    (listener === 'own' && isResizer(element))
  const isInviting = cursor === 'pointer' || isDraggable
  const isMarked = matches(element, PRESSABLE)
  const isFocusable = Number(attribute(element, 'tabindex') ?? -1) >= 0
  if (!isInviting && !isMarked && listener === 'none' && !isFocusable && !isDelegatedItem(page, element))
    return undefined

  // A container counts only if it plainly is one thing to click.
  const isContainer = CONTAINER_TAGS.test(tagOf(element)) || CONTAINER_ROLES.test(ariaRole(element))
  if (isContainer && (cursor !== 'pointer' || listener !== 'own' || contentsOf(element, declaredRole).controls > 0))
    return undefined
  if (!hasArea(element) && !((cursor || listener === 'own') && isVisible(element))) return undefined
  if (listener !== 'own' && isPartOfAControl(element)) return undefined
  const field = labelledBy(element)
  if (field && isVisible(field)) return undefined
  if (isDraggable) return isSpareResizer(element) ? undefined : 'draggable'
  if (holdsLikeItems(element) && !isDelegatedItem(page, element)) return undefined
  const { controls, hasOwnText } = contentsOf(element, declaredRole)
  if (controls > 0 && (!hasOwnText || tagOf(element) === 'label')) return undefined
  if (tagOf(element).includes('-') && soleControlIn(element, (inner) => roleOf(page, inner))) return undefined
  return isInviting || isMarked || isQuietlyClickable(page, element, listener) ? 'clickable' : undefined
}

/** The role under which an element is offered to the agent, or undefined if it is not a control. */
export const roleOf = memoWith((page: SemanticsContext, element: Element): string | undefined => {
  const declared = declaredRole(element)
  if (!declared) return scriptRole(page, element)
  return isSpareTwin(element) ? undefined : declared
})
