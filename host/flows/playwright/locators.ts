import type { FileTarget } from '../format.ts'
import { hasWildcard, literal, matcherOf, regExpOf, textOf } from './expressions.ts'

/** Our roles that are ARIA's too. */
const ARIA_ROLE =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|slider|spinbutton|tab|treeitem|menuitem(checkbox|radio)?|table|grid|list|separator|scrollbar)$/
const LABELLED_ROLE = /^(file|color|date|time|month|week|datetime)$/

function exactly(method: string, template: string): string {
  return `${method}(${matcherOf(template)}${hasWildcard(template) ? '' : ', { exact: true }'})`
}

export function byText(template: string): string {
  return exactly('getByText', template)
}

function attributeCss(name: string, value: string): string {
  return `locator(${literal(`[${name}=${JSON.stringify(value)}]`)})`
}

function byMark({ testId, id, field }: FileTarget): string | undefined {
  return id
    ? attributeCss('id', id)
    : field
      ? attributeCss('name', field)
      : testId && `getByTestId(${matcherOf(testId)})`
}

/** The call that finds the element itself. A name that we guessed is no accessible name. */
function ownCall(target: FileTarget): string {
  const { role = '', name, guessed, text, css } = target
  if (css) return `locator(${literal(css)})`
  if (text) return byText(text)
  const isAria = ARIA_ROLE.test(role)
  if (!name || guessed)
    return (
      byMark(target) ??
      (isAria
        ? `getByRole(${literal(role)})`
        : name
          ? byText(name)
          : `locator(${literal(LABELLED_ROLE.test(role) ? `input[type^=${role}]` : role)})`)
    )
  if (isAria)
    return `getByRole(${literal(role)}, { name: ${matcherOf(name)}${hasWildcard(name) ? '' : ', exact: true'} })`
  return LABELLED_ROLE.test(role) ? exactly('getByLabel', name) : byText(name)
}

/** `page` is the variable of the step's tab. */
export function locatorOf(page: string, target: FileTarget): string {
  const { frame, inDialog, section, row = [], rowRole, heading, holds, href, id, field, guessed, name } = target
  const root = frame ? `(await frameAt(${page}, ${regExpOf(frame)}))` : page
  const own = ownCall(target)
  const inside = (call: string): string => `${root}.${call}`
  let scope = section
    ? `section(${root}, ${regExpOf(section)})`
    : inDialog
      ? inside("locator('dialog, [role$=dialog]')")
      : root
  const cells = row.filter((text) => text !== section)
  const texts = (cells.length > 0 ? cells : heading && !id && !field ? [heading] : []).map((text) =>
    inside(byText(text)),
  )
  if (texts.length > 0 && rowRole)
    scope = `${scope}.getByRole(${literal(rowRole)})${texts.map((text) => `.filter({ has: ${text} })`).join('')}`
  else if (texts.length > 0) scope = `smallestWith(${root}, ${scope}, ${[...texts, inside(own)].join(', ')})`
  const mark = (id || field) && !guessed && name ? `.and(${inside(byMark(target) ?? '')})` : ''
  const link =
    href && !mark && !hasWildcard(href) ? `.and(${inside(`locator(\`[href*="\${${textOf(href)}}"]\`)`)})` : ''
  const held = holds && !mark && !heading ? `.filter({ hasText: ${regExpOf(holds)} })` : ''
  return `${scope}.${own}${mark}${link}${held}`
}
