import type { Observed } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import { matchedStyles, type StyleSource } from '../cdp/styles.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { projectPath } from '../logs/source-maps.ts'
import type { PageDocument } from '../page/page-document.ts'
import { cascade, type Declaration } from './cascade.ts'

const RULES_MS = 5_000
const MOST_OVERRIDDEN = 2
const MOST_WINNERS = 3
const SHEET_FILE = /\.(css|s[ac]ss|less|styl|vue|svelte|astro)(\?|$)/

/** `backgroundColor` and `"color, margin"` can mean only one thing each. */
function propertyNames(given: string[]): string[] {
  const names = given.flatMap((text) => text.match(/[^\s,;]+/g) ?? [])
  const kebab = (name: string): string => name.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase()
  if (names.length > LIMITS.styleProperties)
    throw new ToolError('TOO_LARGE', 'styles takes at most 20 properties. Ask for fewer.')
  return [...new Set(names.map((name) => (name.startsWith('--') ? name : kebab(name))))]
}

async function placeOf(
  { tab }: ToolContext,
  { sheets, child }: StyleSource,
  { place }: Declaration,
): Promise<string | undefined> {
  const sheet = place && sheets.get(place.sheetId)
  if (!place || !sheet) return undefined
  const { sourceURL: url, sourceMapURL: mapUrl = '', frameId, isInline, startLine, hasSourceURL } = sheet
  const built = { url, hasSourceURL, mapUrl, version: `${sheet.styleSheetId} ${sheet.length}`, frameId, child }
  const original = await tab.sourceMaps.placeIn(built, place.line + 1, place.column + 1)
  if (original) return `${original.file}:${original.line}`
  // A dev server that puts a file into a <style> names it in an attribute.
  const named = isInline || !url ? (await sheet.ownerAttributes()).find((value) => SHEET_FILE.test(value)) : undefined
  if (!named && !url) return 'a style sheet made by a script'
  const line = place.line + 1 + (isInline && !named ? startLine : 0)
  return `${projectPath(named ?? url) || '/'}:${line} as served`
}

async function ruleText(context: ToolContext, source: StyleSource, declaration: Declaration): Promise<string> {
  const { redactor } = context.op
  const { isInherited, isBrowsers, isImportant, text } = declaration
  const place = isBrowsers ? 'browser default' : await placeOf(context, source, declaration)
  const setting = `${redactor.clip(text.replace(/\s*!important$/, ''), LIMITS.nameChars)}${isImportant ? ' !important' : ''}`
  const rule = `${redactor.clip(declaration.source, LIMITS.nameChars)} { ${setting} }`
  return `${isInherited ? 'inherited from ' : ''}${rule}${place ? ` (${redactor.clip(place, 2 * LIMITS.nameChars)})` : ''}`
}

async function rulesFor(
  context: ToolContext,
  source: StyleSource | undefined,
  index: number,
  longhands: string[][],
): Promise<{ rule?: string; overridden?: string[] }> {
  const matched = source?.matched[index]
  if (!source || !matched) return {}
  const cascades = longhands.map((names) => cascade(matched, names))
  const texts = async (declarations: Declaration[]): Promise<string[]> => [
    ...new Set(await Promise.all(declarations.map((declaration) => ruleText(context, source, declaration)))),
  ]
  const winners = await texts(cascades.flatMap((declarations) => declarations.slice(0, 1)))
  const losers = await texts(
    cascades.flatMap((declarations) => declarations.slice(1).filter(({ isBrowsers }) => !isBrowsers)),
  )
  const overridden = losers.filter((text) => !winners.includes(text)).slice(0, MOST_OVERRIDDEN)
  return {
    rule: winners.slice(0, MOST_WINNERS).join('; ') || undefined,
    overridden: overridden.length > 0 ? overridden : undefined,
  }
}

/** An element's box, its values with the rules behind them, and what hides it. */
export async function explainStyles(
  context: ToolContext,
  document: PageDocument,
  selector: string,
  given: string[],
): Promise<Pick<Observed, 'box' | 'styles' | 'hiddenBy'>> {
  const { op, tab } = context
  const key = crypto.randomUUID()
  const styled = await document.call(op, 'styles', { selector, properties: propertyNames(given), key })
  if (!styled) return {}
  const { box, values, hiding } = styled
  const source = await op.within(
    RULES_MS,
    matchedStyles(tab.debugger, key, hiding ? 2 : 1).catch(() => undefined),
  )
  if (!source) op.report({ partial: 'The debugger did not give the rules, so these are the values alone.' })
  const styles = values.map(async ({ property, value, longhands, isAnimated }) => {
    const rules = await rulesFor(context, source, 0, longhands)
    return [
      property,
      { value, ...rules, ...(isAnimated && { rule: `an animation${rules.rule ? `, over ${rules.rule}` : ''}` }) },
    ] as const
  })
  const names = hiding?.property === 'overflow' ? [['overflow-x'], ['overflow-y']] : [[hiding?.property ?? '']]
  const { rule } = await op.do(() => rulesFor(context, source, 1, names))
  const all = await op.do(() => Promise.all(styles))
  const isLong = estimateTokens(JSON.stringify(all)) > LIMITS.viewTokens
  if (isLong) op.report({ partial: 'The overridden rules did not fit. Ask for fewer properties.' })
  return {
    box,
    styles: Object.fromEntries(isLong ? all.map(([name, style]) => [name, { ...style, overridden: undefined }]) : all),
    hiddenBy: hiding && `${hiding.text}${rule ? `, from ${rule}` : ''}`,
  }
}
