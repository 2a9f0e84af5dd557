import { matches, rootOf, shadowOf } from './dom.ts'
import { memo } from './memo.ts'

/** A sheet from another site cannot be read, and may hold anything. */
const ANYTHING = undefined

function selectorsIn(rules: CSSRuleList): string | typeof ANYTHING {
  let selectors = ''
  for (const rule of rules) {
    const inner = rule instanceof CSSImportRule ? rule.styleSheet : undefined
    const nested = inner ? selectorsOf(inner) : 'cssRules' in rule ? selectorsIn(rule.cssRules as CSSRuleList) : ''
    if (nested === ANYTHING) return ANYTHING
    selectors += `${rule instanceof CSSStyleRule ? rule.selectorText : ''}\n${nested}`
  }
  return selectors
}

const selectorsOf = memo((sheet: CSSStyleSheet): string | typeof ANYTHING => {
  try {
    return selectorsIn(sheet.cssRules)
  } catch {
    return ANYTHING
  }
})

function selectorsFor(element: Element): (string | typeof ANYTHING)[] {
  return [rootOf(element), shadowOf(element)]
    .flatMap((root) => (root ? [...root.styleSheets, ...root.adoptedStyleSheets] : []))
    .map(selectorsOf)
}

function isSelected(element: Element, pattern: RegExp): boolean {
  return selectorsFor(element).some((selectors) => selectors === ANYTHING || pattern.test(selectors))
}

function literally(name: string): string {
  return `${CSS.escape(name).replace(/[^\w-]/g, '\\$&')}(?![\\w-])`
}

/** Whether any style rule goes by this class. */
export function stylesClass(element: Element, name: string): boolean {
  return isSelected(element, new RegExp(`\\.${literally(name)}|\\[class[*^$~|]?="[^"]*${literally(name)}`))
}

export function stylesAttribute(element: Element, name: string): boolean {
  return isSelected(element, new RegExp(`\\[${literally(name)}`))
}

/** What stands before each `:checked`. */
const tickedIn = memo((selectors: string): string[] =>
  selectors
    .split('\n')
    .flatMap((line) => (line.includes(':checked') && line.match(/[^\s,>+~()]*:checked/g)) || [])
    .map((compound) => compound.replace(/:checked$/, '') || '*'),
)

/** Whether any style rule goes by whether this very box is ticked. */
export function stylesTick(box: Element): boolean {
  const fits = (compound: string): boolean => {
    try {
      return matches(box, compound)
    } catch {
      // A part of a longer selector need not be one itself.
      return false
    }
  }
  return selectorsFor(box).some((selectors) => selectors === ANYTHING || tickedIn(selectors).some(fits))
}
