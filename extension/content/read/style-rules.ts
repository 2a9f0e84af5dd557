import { rootOf, shadowOf } from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'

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

function isSelected(element: Element, pattern: RegExp): boolean {
  const sheets = [rootOf(element), shadowOf(element)].flatMap((root) =>
    root ? [...root.styleSheets, ...root.adoptedStyleSheets] : [],
  )
  return sheets.some((sheet) => {
    const selectors = selectorsOf(sheet)
    return selectors === ANYTHING || pattern.test(selectors)
  })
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
