import { boxOf, firstElement, lineage, matches, tagOf } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memo } from '../dom/memo.ts'
import { soleControlIn } from './contents.ts'
import { ariaRole, declaredRole } from './roles.ts'

// A control inside another, where a person sees one.

const STATES = '[aria-expanded], [aria-pressed], [aria-checked], [aria-selected], [aria-current]'
const ENTRY_ROLES = /^(link|button|menuitem|tab|option|treeitem)$/
const TWIN_DEPTH = 4

/** Whether a click in the middle of `outer` lands on `inner`. */
export function takesTheClick(outer: Element, inner: Element): boolean {
  const [{ x, y, width, height }, box] = [boxOf(outer), boxOf(inner)]
  const [across, down] = [x + width / 2, y + height / 2]
  return box.left <= across && across <= box.right && box.top <= down && down <= box.bottom
}

/** The control inside that does this one's job, as a custom element's own button or a menu item's link does. */
const twinIn = memo((element: Element): Element | undefined => {
  const role = ariaRole(element) && declaredRole(element)
  if (!role || (!tagOf(element).includes('-') && !firstElement(element))) return undefined
  const inner = soleControlIn(element, declaredRole)
  if (!inner || declaredRole(inner) === role) return inner
  const isEntry = ENTRY_ROLES.test(role) && /^(link|button)$/.test(declaredRole(inner) ?? '')
  return isEntry && takesTheClick(element, inner) ? inner : undefined
})

function saysMore(outer: Element, inner: Element): boolean {
  if (isFormField(inner) || matches(inner, ':disabled, [aria-disabled=true]')) return false
  const isItsOwnKind = tagOf(outer).includes('-') || declaredRole(outer) === 'option'
  return (
    (isItsOwnKind && declaredRole(outer) !== declaredRole(inner)) || (matches(outer, STATES) && !matches(inner, STATES))
  )
}

/** Of two twins the inner one is listed, unless the outer one says more. */
export function isSpareTwin(element: Element): boolean {
  const inner = twinIn(element)
  if (inner && !saysMore(element, inner)) return true
  let depth = 0
  for (const outer of lineage(element)) {
    if (depth > 0 && twinIn(outer) === element) return saysMore(outer, element)
    if (++depth > TWIN_DEPTH) break
  }
  return false
}
