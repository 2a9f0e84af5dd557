import {
  attribute,
  attributeNames,
  boxOf,
  childElements,
  closest,
  drawnNodes,
  drawnParent,
  isFrame,
  rawText,
  styleOf,
  tagOf,
} from './dom.ts'
import { memo } from './memo.ts'
import { listenerOn } from './probe-link.ts'
import { ariaRole, declaredRole } from './roles.ts'
import { hasArea, hidesItself } from './visibility.ts'

// Which elements without a control's markup a person would still click or drag.

const NEVER_A_CONTROL = /^(html|body|form|table|tbody|thead|ul|ol|dialog|main|br|slot|details|fieldset)$/
const CONTAINER_ROLES = /^(dialog|alertdialog|menu|menubar|tablist|tabpanel|tree|grid|toolbar|radiogroup|main|region)$/
const DRAG_CURSORS = /^(grab|move|all-scroll|\w+-resize)$/
const DELEGATION_DEPTH = 4
const SCANNED_NODES = 80

function ownCursor(element: Element): string | undefined {
  const { cursor } = styleOf(element)
  if (cursor === 'auto' || cursor === 'default') return undefined
  const parent = drawnParent(element)
  return parent && styleOf(parent).cursor === cursor ? undefined : cursor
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
function isDelegatedItem(element: Element): boolean {
  let container = drawnParent(element)
  if (!container || !holdsLikeItems(container)) return false
  const isList = /^(ul|ol|tbody|tr)$/.test(tagOf(container))
  for (let depth = 0; container && container !== document.body && depth < DELEGATION_DEPTH; depth++) {
    if (declaredRole(container) || (depth > 0 && holdsLikeItems(container) && tagOf(container) !== 'tbody'))
      return false
    if (listenerOn(container) === 'own' || ownCursor(container) === 'pointer') {
      return depth === 0 || (isList && (tagOf(container) === 'table' || !fillsThePage(container)))
    }
    container = drawnParent(container)
  }
  return false
}

/** What is inside, as far as a short look tells. */
function contentsOf(element: Element): { controls: number; hasOwnText: boolean; isLarge: boolean } {
  const contents = { controls: 0, hasOwnText: false, isLarge: false }
  let scanned = 0
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner) && !declaredRole(inner))) {
    if (++scanned > SCANNED_NODES) return { ...contents, isLarge: true }
    if (node instanceof Text) contents.hasOwnText ||= /[\p{L}\p{N}]/u.test(node.data)
    else if (node instanceof Element && declaredRole(node) && !hidesItself(node)) contents.controls++
  }
  return contents
}

function scriptRole(element: Element): string | undefined {
  const tag = tagOf(element)
  if (NEVER_A_CONTROL.test(tag) || isFrame(element)) return undefined
  const cursor = ownCursor(element)
  const listener = listenerOn(element)
  const isDraggable = attribute(element, 'draggable') === 'true' || DRAG_CURSORS.test(cursor ?? '')
  const isStrong = cursor === 'pointer' || isDraggable
  const isFocusable = Number(attribute(element, 'tabindex') ?? -1) >= 0
  if (!isStrong && listener === 'none' && !isFocusable && !isDelegatedItem(element)) return undefined

  if (CONTAINER_ROLES.test(ariaRole(element)) || !hasArea(element)) return undefined
  if (
    closest(element, (ancestor) => ancestor instanceof HTMLLabelElement && ancestor.control !== null) &&
    listener !== 'own'
  ) {
    return undefined
  }
  const parent = drawnParent(element)
  if (
    listener !== 'own' &&
    parent &&
    closest(parent, (ancestor) => /^(button|link|option|tab)$/.test(declaredRole(ancestor) ?? ''))
  ) {
    return undefined
  }
  if (isDraggable) return 'draggable'
  if (holdsLikeItems(element) && !isDelegatedItem(element)) return undefined
  const { controls, hasOwnText, isLarge } = contentsOf(element)
  if (controls > 0 && (!hasOwnText || tag === 'label')) return undefined
  if (isStrong) return 'clickable'
  if (isLarge || fillsThePage(element) || (controls > 0 && listener !== 'own')) return undefined
  return /^(pre|code)$/.test(tag) && listener === 'none' ? undefined : 'clickable'
}

/** The role under which an element is offered to the agent, or undefined if it is not a control. */
export const roleOf = memo((element: Element): string | undefined => declaredRole(element) ?? scriptRole(element))
