import type { Protocol } from 'devtools-protocol'
import type { MatchedStyles } from '../cdp/styles.ts'

type Rule = Protocol.CSS.CSSRule

/** One rule's word on a property. */
export type Declaration = {
  /** The selector that matched, with the conditions around it. */
  source: string
  /** As written, such as `margin: 0 auto`. */
  text: string
  isImportant: boolean
  isBrowsers: boolean
  isInherited?: boolean
  /** In the sheet's own text, from 0. */
  place?: { sheetId: string; line: number; column: number }
}

/** A style, and what puts it above others among important declarations, where layers count in reverse. */
type Block = { style: Protocol.CSS.CSSStyle; source: string; isBrowsers: boolean; importantRank: number }

function sourceOf({ rule, matchingSelectors }: Protocol.CSS.RuleMatch): string {
  const { selectors, text } = rule.selectorList
  const own = selectors[matchingSelectors.at(-1) ?? 0]?.text ?? text
  const conditions = [
    ...(rule.media ?? []).filter(({ source }) => source === 'mediaRule').map((media) => `@media ${media.text}`),
    ...(rule.containerQueries ?? []).map((query) => `@container ${query.text}`),
    ...(rule.layers ?? []).map((layer) => `@layer ${layer.text}`),
  ]
  return [...conditions, ...(rule.nestingSelectors ?? []).toReversed(), own].join(' ')
}

/** Weakest first, as Chrome lists them. */
function blocksOf(
  matches: Protocol.CSS.RuleMatch[] = [],
  inline?: Protocol.CSS.CSSStyle,
  attributes?: Protocol.CSS.CSSStyle,
): Block[] {
  const layerOf = ({ layers = [] }: Rule): string => layers.map(({ text }) => text).join('.')
  const layers = [
    ...new Set(matches.filter(({ rule }) => rule.origin !== 'user-agent').map(({ rule }) => layerOf(rule))),
  ]
  const ruled = matches.map((match): Block => {
    const isBrowsers = match.rule.origin === 'user-agent'
    const importantRank = isBrowsers ? 2 : -layers.indexOf(layerOf(match.rule))
    return { style: match.rule.style, source: sourceOf(match), isBrowsers, importantRank }
  })
  const unruled = (style: Protocol.CSS.CSSStyle | undefined, source: string): Block[] =>
    style ? [{ style, source, isBrowsers: false, importantRank: 1 }] : []
  return [
    ...ruled.filter(({ isBrowsers }) => isBrowsers),
    ...unruled(attributes, 'an HTML attribute'),
    ...ruled.filter(({ isBrowsers }) => !isBrowsers),
    ...unruled(inline, 'the style attribute'),
  ]
}

/** Chrome lists a style twice: as it was written, with places, and as it was understood, in longhands. */
function declarationIn({ style, source, isBrowsers }: Block, names: string[]): Declaration | undefined {
  const valid = style.cssProperties.filter(({ disabled, parsedOk }) => !disabled && parsedOk !== false)
  const sets = ({ name, longhandProperties = [] }: Protocol.CSS.CSSProperty): boolean =>
    [name, ...longhandProperties.map((longhand) => longhand.name)].some((own) => names.includes(own))
  const setting = valid.filter(sets)
  const understood = setting.findLast(({ range }) => !range) ?? setting.at(-1)
  if (!understood) return undefined
  const isImportant = setting.some(({ important }) => important)
  const mayBeIt = valid.filter(({ range, important = false }) => range && important === isImportant)
  // A shorthand with var() in it has no longhands until it is used.
  const written = mayBeIt.findLast(sets) ?? mayBeIt.findLast(({ name }) => understood.name.startsWith(`${name}-`))
  const { name, value } = written ?? understood
  const range = written?.range ?? style.range
  const place =
    range && style.styleSheetId && source !== 'the style attribute'
      ? { sheetId: style.styleSheetId, line: range.startLine, column: range.startColumn }
      : undefined
  return { source, text: `${name}: ${value || '…'}`, isImportant, isBrowsers, place }
}

function strongestFirst(blocks: Block[], names: string[]): Declaration[] {
  const declared = blocks.flatMap((block) => {
    const declaration = declarationIn(block, names)
    return declaration
      ? { declaration, rank: declaration.isImportant ? block.importantRank : -Number.MAX_SAFE_INTEGER }
      : []
  })
  return declared
    .sort((one, other) => one.rank - other.rank)
    .map(({ declaration }) => declaration)
    .reverse()
}

/** Chrome lists an ancestor's whole rule if any one of its properties is inherited. */
const INHERITED =
  /^(--|color($|-scheme)|font|line-height|text-(align|indent|transform|shadow|wrap|rendering)|(letter|word)-|white-space|visibility|cursor|direction|list-style|overflow-wrap|pointer-events|caret-color|accent-color|fill|stroke|writing-mode|hyphens|tab-size|quotes|border-(collapse|spacing))/

/** The declarations of one longhand, which has these `names`. The first has won. */
export function cascade(matched: MatchedStyles, names: string[]): Declaration[] {
  const own = strongestFirst(blocksOf(matched.matchedCSSRules, matched.inlineStyle, matched.attributesStyle), names)
  if (own.length > 0 || !INHERITED.test(names[0] ?? '')) return own
  const fromAncestors = (matched.inherited ?? []).flatMap(({ matchedCSSRules, inlineStyle }) =>
    strongestFirst(blocksOf(matchedCSSRules, inlineStyle), names),
  )
  return fromAncestors.slice(0, 1).map((declaration) => ({ ...declaration, isInherited: true }))
}
