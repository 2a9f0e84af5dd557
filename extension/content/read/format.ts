import type { Control } from '../../../protocol/envelope.ts'
import { frameMark } from '../../../protocol/frame-mark.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { boxOf, printable } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { shortText } from '../secrets/masked-text.ts'
import type { ControlFacts } from '../semantics/controls.ts'
import { factsOf } from '../semantics/controls.ts'
import { declaredName } from '../semantics/names.ts'
import type { ReadContext } from './context.ts'
import { selectorOf } from './css-selector.ts'
import type { ControlPart, Line } from './lines.ts'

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
  const others = [...select.options].filter((option) => !option.selected && !option.disabled && !option.hidden)
  const rest = others.length > LISTED_OPTIONS ? `|+${others.length - LISTED_OPTIONS} more` : ''
  const chosen = JSON.stringify(page.redactor.clip([...select.selectedOptions].map(label).join(', '), 200))
  return `= ${chosen}${others.length > 0 ? ` or ${others.slice(0, LISTED_OPTIONS).map(label).join('|')}${rest}` : ''}`
}

function describe(
  page: ReadContext,
  { control: element, open }: ControlPart,
  facts: ControlFacts,
  style: LineStyle,
): string {
  const name = facts.name.replace(/…$/, '').replace(/\s/g, '')
  const contentSaysIt = open && shortText(page, element, 400).replace(/\s/g, '').includes(name)
  const nameIsValue = facts.value === facts.name && !isFormField(element)
  const showsHref = facts.href && !/^javascript:|#$/.test(facts.href) && (style.hrefs || !declaredName(page, element))
  return [
    facts.role,
    facts.name && !contentSaysIt && JSON.stringify(facts.name),
    element instanceof HTMLSelectElement
      ? describeSelect(page, element)
      : facts.value && !open && !nameIsValue && `= ${JSON.stringify(facts.value)}`,
    showsHref && shortHref(page, facts.href ?? ''),
    facts.checked && 'checked',
    facts.selected && 'selected',
    facts.expanded !== undefined && (facts.expanded ? 'expanded' : 'collapsed'),
    facts.disabled && 'disabled',
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.readOnly && 'readonly',
    facts.invalid && 'invalid',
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

/** Keeps a page's words from passing for one of our controls or frames. */
export function defuse(pageText: string): string {
  return pageText.replace(/\[(?=e\d|frame |end of frame)/g, '(')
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
  return (written + safe(run)).trim().toWellFormed()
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
  return { text, controls, frameKeys, tokens: estimateTokens(text) }
}
