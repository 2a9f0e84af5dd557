import { attribute, childElements, parentElement, rootOf, tagOf } from '../dom/dom.ts'
import { memoWith } from '../dom/memo.ts'
import type { ReadContext } from './context.ts'

const STABLE_ATTRIBUTES = ['data-testid', 'name', 'aria-label', 'href']

function isUnique(root: Document | ShadowRoot, css: string, element: Element): boolean {
  const found = root.querySelectorAll(css)
  return found.length === 1 && found[0] === element
}

// A masked selector would match nothing, so whatever has a secret in it is passed over for another form.

function typeSelector(page: ReadContext, element: Element): string {
  return page.secrets.isIn(tagOf(element)) ? '*' : CSS.escape(tagOf(element))
}

/** A selector that names the element by something of its own, if one is unique. */
const anchorOf = memoWith((page: ReadContext, element: Element): string | undefined => {
  const tag = typeSelector(page, element)
  const id = attribute(element, 'id')
  const candidates = STABLE_ATTRIBUTES.flatMap((name) => {
    const value = attribute(element, name)
    return value && !page.secrets.isIn(value) && /^[^"\\>\p{Cc}\p{Cs}]{1,60}$/u.test(value)
      ? [`${tag}[${name}="${value}"]`]
      : []
  })
  if (id && id.length <= 60 && id.isWellFormed() && !page.secrets.isIn(id)) candidates.unshift(`#${CSS.escape(id)}`)
  if (element === document.body || element === document.documentElement) candidates.push(tag, ':root')
  return candidates.find((css) => isUnique(rootOf(element), css, element))
})

function stepTo(page: ReadContext, element: Element): string {
  const parent = parentElement(element)
  const siblings = [...(parent ? childElements(parent) : rootOf(element).children)]
  const tag = typeSelector(page, element)
  const isOnlyOne = tag !== '*' && !siblings.some((other) => other !== element && tagOf(other) === tagOf(element))
  return isOnlyOne ? tag : `${tag}:nth-child(${siblings.indexOf(element) + 1})`
}

/** For a message: a selector that is short and unique now, though a class may not last. */
export function briefSelectorOf(page: ReadContext, element: Element): string {
  const classes = (attribute(element, 'class') ?? '').split(/\s+/).filter((name) => /^[\w-]{2,40}$/.test(name))
  const candidates = classes
    .filter((name) => !page.secrets.isIn(name))
    .slice(0, 5)
    .map((name) => `.${CSS.escape(name)}`)
  const brief = anchorOf(page, element) ? undefined : candidates.find((css) => isUnique(document, css, element))
  return brief ?? selectorOf(page, element)
}

/** A CSS selector that matches this element alone, with `>>>` for each shadow root on the way. */
export const selectorOf = memoWith((page: ReadContext, element: Element): string => {
  const root = rootOf(element)
  const steps: string[] = []
  let anchor: string | undefined
  for (let at: Element | null = element; at && !anchor; at = parentElement(at)) {
    anchor = anchorOf(page, at)
    steps.unshift(anchor ?? stepTo(page, at))
  }
  const path = steps.join(' > ')
  const own = anchor || isUnique(root, path, element) ? path : `:host > ${path}`
  return root instanceof ShadowRoot ? `${selectorOf(page, root.host)} >>> ${own}` : own
})
