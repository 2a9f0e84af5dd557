import { defuse } from '../../../protocol/defuse.ts'
import type { Control } from '../../../protocol/envelope.ts'
import { frameMark } from '../../../protocol/frame-mark.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { boxOf, closest, contains, isWithin, matches, printable, tagOf } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { unmarked } from '../dom/text-marks.ts'
import { shortText } from '../secrets/masked-text.ts'
import type { ControlFacts } from '../semantics/controls.ts'
import { factsOf } from '../semantics/controls.ts'
import { declaredName, isNameStruck } from '../semantics/names.ts'
import { isEditor } from '../semantics/roles.ts'
import type { ReadContext } from './context.ts'
import { selectorOf } from './css-selector.ts'
import { type ControlPart, KEPT_SPACE, type Line } from './lines.ts'
import { omittedFrom } from './omissions.ts'

export type LineStyle = { selectors?: boolean; hrefs?: boolean }
/** A string is a line of our own. */
export type OutputLine = string | { prefix?: string; line: Line }

const LISTED_OPTIONS = 8
const SELECTOR_CHARS = 1_000
/** Kept free in a crowded view, so that an iframe on screen can be read in place. */
const FRAME_TOKENS = { least: 75, most: 300, pixelsEach: 200 }

function shortHref(page: ReadContext, href: string): string {
  const here = `${location.origin}${location.pathname}${location.search}`
  if (href.startsWith(`${here}#`)) return page.redactor.clip(href.slice(here.length), 80)
  return page.redactor.clip(href.startsWith(`${location.origin}/`) ? href.slice(location.origin.length) : href, 80)
}

function describeSelect(page: ReadContext, select: HTMLSelectElement): string {
  const label = (option: HTMLOptionElement): string => page.redactor.clip(foldSpace(printable(option.label)), 40)
  // Without quotes, such a label could not be told from the bars around it.
  const listed = (option: HTMLOptionElement): string =>
    label(option).replace(/^$|^.*\|.*$/s, (text) => JSON.stringify(text))
  const others = [...select.options].filter((option) => !option.selected && !option.disabled && !option.hidden)
  const rest = others.length > LISTED_OPTIONS ? `|+${others.length - LISTED_OPTIONS} more` : ''
  const chosen = JSON.stringify(page.redactor.clip([...select.selectedOptions].map(label).join(', '), 200))
  return `= ${chosen}${others.length > 0 ? ` or ${others.slice(0, LISTED_OPTIONS).map(listed).join('|')}${rest}` : ''}`
}

/** What is typed there becomes a part of somebody else's words. */
function hasCaretInQuote(editor: Element): boolean {
  const caret = isEditor(editor) ? getSelection()?.focusNode : undefined
  const quote = caret && closest(caret, (element) => tagOf(element) === 'blockquote')
  return Boolean(quote && quote !== editor && isWithin(quote, editor))
}

function contentSays(page: ReadContext, element: Element, name: string): boolean {
  // A name that had to be cut is the content, run together.
  if (name.endsWith('…') && !matches(element, '[aria-label], [aria-labelledby]')) return true
  const bare = (text: string): string => unmarked(text).replace(/\s/g, '')
  // The titles in the content are shown with it.
  const words = contains(element, '[title]') ? name.replace(/\([^()]*(\)|…$)/g, '') : name
  return bare(shortText(page, element, 400)).includes(bare(words.replace(/…$/, '')))
}

function describe(
  page: ReadContext,
  { control: element, open }: ControlPart,
  facts: ControlFacts,
  style: LineStyle,
): string {
  const showsName = facts.name && !(open && contentSays(page, element, facts.name))
  const nameIsValue = facts.value === facts.name && !isFormField(element)
  const showsHref = facts.href && !/^javascript:|#$/.test(facts.href) && (style.hrefs || !declaredName(page, element))
  return [
    facts.role,
    showsName && JSON.stringify(facts.name),
    showsName && facts.guessed && 'guessed',
    showsName && isNameStruck(page, element) && 'struck',
    element instanceof HTMLSelectElement
      ? describeSelect(page, element)
      : facts.value && (!open || facts.role === 'slider') && !nameIsValue && `= ${JSON.stringify(facts.value)}`,
    showsHref && shortHref(page, facts.href ?? ''),
    facts.checked && 'checked',
    facts.mixed && 'mixed',
    facts.selected && 'selected',
    facts.expanded !== undefined && (facts.expanded ? 'expanded' : 'collapsed'),
    facts.disabled && 'disabled',
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.readOnly && 'readonly',
    facts.invalid && 'invalid',
    hasCaretInQuote(element) && '(the caret is inside a quotation)',
    facts.role === 'canvas' && '(only a screenshot can judge it)',
    style.selectors && offeredSelector(page, element),
  ]
    .filter(Boolean)
    .join(' ')
}

function offeredSelector(page: ReadContext, element: Element): string | undefined {
  const selector = selectorOf(page, element)
  return selector.length <= SELECTOR_CHARS ? selector : undefined
}

function write(page: ReadContext, line: Line, control: (part: ControlPart) => string): string {
  let written = ''
  // Text is masked and defused in whole runs, since a page can spread a secret or a forgery over several blocks.
  const safe = (text: string): string => defuse(page.redactor.redactMixed(text))
  let run = ''
  for (const part of line.parts) {
    if (typeof part === 'string') run += run.endsWith(' ') ? part.replace(/^ /, '') : part
    else {
      written +=
        safe(run) + ('frame' in part ? frameMark(page.frameKeys.keyOf(part.frame)) : `[${defuse(control(part))}]`)
      run = ''
    }
  }
  return (written + safe(run))
    .trimEnd()
    .replace(/^[ \n]+/, '')
    .replaceAll(KEPT_SPACE, ' ')
    .toWellFormed()
}

/** The line without refs, which are only given to what is really shown. */
export function draft(page: ReadContext, line: Line, style: LineStyle = {}): string {
  return write(page, line, (part) => describe(page, part, factsOf(page, part.control), style))
}

function roomFor(frame: Element): number {
  const { width, height } = boxOf(frame)
  const { least, most, pixelsEach } = FRAME_TOKENS
  return Math.min(most, Math.max(least, Math.round((width * height) / pixelsEach)))
}

export function costOf(page: ReadContext, line: Line, style: LineStyle = {}): number {
  const extra = line.parts.map((part): number =>
    typeof part === 'string' ? 0 : 'frame' in part ? roomFor(part.frame) : 3,
  )
  return estimateTokens(draft(page, line, style)) + extra.reduce((sum, tokens) => sum + tokens, 1)
}

/** Writes lines out for the agent, giving each control its ref. */
export function publish(page: ReadContext, entries: OutputLine[], style: LineStyle = {}): Outline {
  const controls: Control[] = []
  const frameKeys: number[] = []
  const lines = entries.map((entry) => {
    if (typeof entry === 'string') return entry
    for (const part of entry.line.parts)
      if (typeof part !== 'string' && 'frame' in part) frameKeys.push(page.frameKeys.keyOf(part.frame))
    const text = write(page, entry.line, (part) => {
      const control = {
        ...page.refs.controlOf(part.control),
        selector: style.selectors ? offeredSelector(page, part.control) : undefined,
      }
      controls.push(control)
      return `${control.ref} ${describe(page, part, control, style)}`
    })
    return (entry.prefix ?? '') + text
  })
  const text = lines.join('\n')
  const shown = entries.flatMap((entry) => (typeof entry === 'string' ? [] : entry.line))
  const areChanges = entries.some((entry) => typeof entry !== 'string' && entry.prefix)
  return { text, controls, frameKeys, tokens: estimateTokens(text), omissions: omittedFrom(page, shown, areChanges) }
}
