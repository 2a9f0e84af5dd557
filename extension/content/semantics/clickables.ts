import {
  attribute,
  attributeNames,
  boxOf,
  childElements,
  closest,
  contains,
  drawnParent,
  firstElement,
  hasMoreElementsThan,
  isFrame,
  matches,
  previousElement,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { memo, memoWith } from '../dom/memo.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import type { ListenerKind } from '../link/probe-link.ts'
import { shortText } from '../secrets/masked-text.ts'
import { contentsOf, soleControlIn } from './contents.ts'
import type { SemanticsContext } from './context.ts'
import { isResizer } from './guessed-names.ts'
import { labelledBy } from './names.ts'
import { ariaRole, declaredRole, SWITCH_PX } from './roles.ts'
import { isSemanticRow } from './rows.ts'
import { isSpareTwin, takesTheClick } from './twins.ts'

// Which elements without a control's markup a person would still click or drag.

const NEVER_A_CONTROL = /^(html|body|tbody|thead|dialog|main|br|slot|details)$/
const CONTAINER_TAGS = /^(form|table|ul|ol|fieldset)$/
const CONTAINER_ROLES = /^(dialog|alertdialog|menu|menubar|tablist|tabpanel|tree|grid|toolbar|radiogroup|main|region)$/
/** Markup that only something to be pressed has. */
const PRESSABLE =
  '[aria-haspopup]:not([aria-haspopup=false]), [aria-pressed], [role=columnheader][aria-sort][tabindex], [role=gridcell][aria-selected][tabindex]'
const DRAG_CURSORS = /^(grab|move|all-scroll|\w+-resize)$/
const FACE_CHARS = 100
const ICON_PARTS = 6
const DELEGATION_DEPTH = 4
const TOOLBAR_CONTROLS = 4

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
  // What has a name of its own and two icons, such as a picture and a caret, is one thing.
  if (!first || tag === 'a' || (!third && attribute(parent, 'aria-label') && !rawText(parent).trim())) return false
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

/** A switch keeps its real box, with no size, beside the parts that are drawn. */
function drawsAToggle(outer: Element): boolean {
  const box = firstElement(outer)
  return (
    box !== null &&
    matches(box, 'input[role=switch]') &&
    !hidesItself(box) &&
    !hasArea(box) &&
    boxOf(outer).height <= SWITCH_PX
  )
}

/** A label's, a button's or a switch's inside is clicked through it. */
function isPartOfAControl(element: Element): boolean {
  const takesItsClicks = (outer: Element): boolean =>
    (outer instanceof HTMLLabelElement && outer.control !== null) ||
    (outer !== element && (/^(button|link|option|tab)$/.test(declaredRole(outer) ?? '') || drawsAToggle(outer)))
  return closest(element, takesItsClicks) !== undefined
}

/** All that a button shows is the button, even if it has a listener of its own. */
function isFaceOfAButton(page: SemanticsContext, element: Element): boolean {
  const button = closest(element, (outer) =>
    /^(button|link|menuitem|tab|option|treeitem)$/.test(declaredRole(outer) ?? ''),
  )
  return (
    button !== undefined &&
    takesTheClick(button, element) &&
    shortText(page, button, FACE_CHARS) === shortText(page, element, FACE_CHARS)
  )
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

/** Something that only looks as if it took clicks: it lets them through, parts a menu, scrolls, or ticks a real box. */
function isOrnament(element: Element): boolean {
  const isDeaf = (part: Element | null): boolean => part !== null && styleOf(part).pointerEvents === 'none'
  if (isDeaf(element) && !isDeaf(drawnParent(element)) && [...childElements(element)].every(isDeaf)) return true
  if (hasMoreElementsThan(element, ICON_PARTS) || rawText(element).trim()) return false
  const isDivider = /separator|divider/i.test(
    ['role', 'class', 'data-type'].map((name) => attribute(element, name)).join(),
  )
  if (/scroll-?bar/i.test([element, drawnParent(element)].map((part) => part && attribute(part, 'class')).join()))
    return true
  if (isDivider) return !DRAG_CURSORS.test(styleOf(element).cursor)
  const box = previousElement(element)
  if (!box || !matches(box, 'input:is([type=checkbox], [type=radio])') || !isVisible(box)) return false
  return (
    Math.abs(boxOf(box).left - boxOf(element).left) < boxOf(box).width / 2 &&
    Math.abs(boxOf(box).top - boxOf(element).top) < boxOf(box).height / 2
  )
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
  if (isOrnament(element) || isFaceOfAButton(page, element)) return undefined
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
