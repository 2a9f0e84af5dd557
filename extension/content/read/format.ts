import { frameMark } from '../../../protocol/frame-mark.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import type { Control } from '../../../protocol/result.ts'
import { clip, estimateTokens, foldSpace } from '../../../protocol/text.ts'
import { selectorOf } from '../dom/css-selector.ts'
import { boxOf, printable } from '../dom/dom.ts'
import { shortText } from '../dom/text.ts'
import { keyOfFrame } from '../input/frames.ts'
import { controlOf } from '../locate/refs.ts'
import { type Facts, factsOf } from '../semantics/controls.ts'
import { declaredName } from '../semantics/names.ts'
import { isFormField } from '../semantics/roles.ts'
import type { ControlPart, Line } from './lines.ts'

export type Style = { selectors?: boolean; hrefs?: boolean }

const LISTED_OPTIONS = 8
const SELECTOR_CHARS = 1_000
/** Kept free in a crowded view, so that an iframe on screen can be read in place. */
const FRAME_TOKENS = { least: 75, most: 300, pixelsEach: 200 }

function shortHref(href: string): string {
  const here = `${location.origin}${location.pathname}${location.search}`
  if (href.startsWith(`${here}#`)) return clip(href.slice(here.length), 80)
  return clip(href.startsWith(`${location.origin}/`) ? href.slice(location.origin.length) : href, 80)
}

function describeSelect(select: HTMLSelectElement): string {
  const label = (option: HTMLOptionElement): string => clip(foldSpace(printable(option.label)), 40)
  const others = [...select.options].filter((option) => !option.selected && !option.disabled && !option.hidden)
  const rest = others.length > LISTED_OPTIONS ? `|+${others.length - LISTED_OPTIONS} more` : ''
  const chosen = JSON.stringify(clip([...select.selectedOptions].map(label).join(', '), 200))
  return `= ${chosen}${others.length > 0 ? ` or ${others.slice(0, LISTED_OPTIONS).map(label).join('|')}${rest}` : ''}`
}

function describe({ control: element, open }: ControlPart, facts: Facts, style: Style): string {
  const name = facts.name.replace(/…$/, '').replace(/\s/g, '')
  const contentSaysIt = open && shortText(element, 400).replace(/\s/g, '').includes(name)
  const nameIsValue = facts.value === facts.name && !isFormField(element)
  const showsHref = facts.href && !/^javascript:|#$/.test(facts.href) && (style.hrefs || !declaredName(element))
  return [
    facts.role,
    facts.name && !contentSaysIt && JSON.stringify(facts.name),
    element instanceof HTMLSelectElement
      ? describeSelect(element)
      : facts.value && !open && !nameIsValue && `= ${JSON.stringify(facts.value)}`,
    showsHref && shortHref(facts.href ?? ''),
    facts.checked && 'checked',
    facts.selected && 'selected',
    facts.expanded !== undefined && (facts.expanded ? 'expanded' : 'collapsed'),
    facts.disabled && 'disabled',
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.readOnly && 'readonly',
    facts.invalid && 'invalid',
    facts.role === 'canvas' && '(only a screenshot can judge it)',
    style.selectors && offeredSelector(element),
  ]
    .filter(Boolean)
    .join(' ')
}

function offeredSelector(element: Element): string | undefined {
  const selector = selectorOf(element)
  return selector.length <= SELECTOR_CHARS ? selector : undefined
}

/** Keeps a page's words from passing for one of our controls or frames. */
export function defuse(pageText: string): string {
  return pageText.replace(/\[(?=e\d|frame |end of frame)/g, '(')
}

function write(line: Line, control: (part: ControlPart) => string): string {
  let written = ''
  // Text is defused in whole runs, since a page can spread a forgery over several nodes.
  let run = ''
  for (const part of line.parts) {
    if (typeof part === 'string') run += run.endsWith(' ') ? part.replace(/^ /, '') : part
    else {
      written += defuse(run) + ('frame' in part ? frameMark(keyOfFrame(part.frame)) : `[${defuse(control(part))}]`)
      run = ''
    }
  }
  return (written + defuse(run)).trim().toWellFormed()
}

/** The line without refs, which are only given to what is really shown. */
export function draft(line: Line, style: Style = {}): string {
  return write(line, (part) => describe(part, factsOf(part.control), style))
}

function roomFor(frame: Element): number {
  const { width, height } = boxOf(frame)
  const { least, most, pixelsEach } = FRAME_TOKENS
  return Math.min(most, Math.max(least, Math.round((width * height) / pixelsEach)))
}

export function costOf(line: Line, style: Style = {}): number {
  const extra = line.parts.map((part): number =>
    typeof part === 'string' ? 0 : 'frame' in part ? roomFor(part.frame) : 3,
  )
  return estimateTokens(draft(line, style)) + extra.reduce((sum, tokens) => sum + tokens, 1)
}

/** Writes lines out for the agent, giving each control its ref. A string is a line of our own. */
export function publish(entries: (string | { prefix?: string; line: Line })[], style: Style = {}): Outline {
  const controls: Control[] = []
  const frameKeys: number[] = []
  const lines = entries.map((entry) => {
    if (typeof entry === 'string') return entry
    for (const part of entry.line.parts)
      if (typeof part !== 'string' && 'frame' in part) frameKeys.push(keyOfFrame(part.frame))
    const text = write(entry.line, (part) => {
      const control = {
        ...controlOf(part.control),
        selector: style.selectors ? offeredSelector(part.control) : undefined,
      }
      controls.push(control)
      return `${control.ref} ${describe(part, control, style)}`
    })
    return (entry.prefix ?? '') + text
  })
  const text = lines.join('\n')
  return { text, controls, frameKeys, tokens: estimateTokens(text) }
}
