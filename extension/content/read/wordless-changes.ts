import { defuse } from '../../../protocol/defuse.ts'
import { activeElement, attribute, boxOf, closest, matches, pageRoot, rawText, tagOf } from '../dom/dom.ts'
import { stylesAttribute, stylesClass } from '../dom/style-rules.ts'
import { hasArea, isDrawn, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { nameOf } from '../semantics/names.ts'
import { caretNow, surfaceNow, type Trace, type TraceRecord } from '../settle/traces.ts'
import type { ReadContext } from './context.ts'

// What an action did to a page on which every line reads as before.

const KINDS = [
  'drawn on',
  'moved',
  'resized',
  'shapes added or removed in',
  'restyled',
  'scrolled',
  'changed the playback of',
] as const
type Kind = (typeof KINDS)[number]

const NAMED_ELEMENTS = 3
const NAME_CHARS = 40
/** An animation starts by the clock of the last frame. */
const FRAME_MS = 20
const PLACE = /^(left|top|right|bottom|inset|transform|translate|margin|grid-(area|row|column)|order|[cd]?[xy][12]?$)/
const SIZE = /^((min-|max-)?(width|height)|flex|scale|grid-template|r[xy]?$)/
/** These come and go with the pointer and the focus, whatever the page makes of the input. */
const PASSING = /hover|focus|ripple|touched|pristine|dirty/i
const UNSEEN_STYLES = /^(cursor|user-select|-webkit-user|pointer-events|touch-action|will-change|transition|outline)/
const DRAWN_ATTRIBUTES = /^(src|srcset|poster|width|height|hidden|inert|open|value)$/
const UNDRAWN_SVG_ATTRIBUTES = /^(id|tabindex|role|aria-|data-)/
const NEVER_SEEN =
  'script, style, link, meta, template, iframe, textarea, input, a:empty, [hidden], [style*="display: none"]'

function differing(before: string[], now: string[]): string[] {
  return [...before.filter((item) => !now.includes(item)), ...now.filter((item) => !before.includes(item))]
}

function declarationsIn(style: string | null): string[] {
  return (style ?? '').split(';').flatMap((declaration) => declaration.replace(/\s+/g, '') || [])
}

function kindOfProperties(names: string[]): Kind | undefined {
  if (names.some((name) => PLACE.test(name))) return 'moved'
  if (names.some((name) => SIZE.test(name))) return 'resized'
  return names.some((name) => !UNSEEN_STYLES.test(name)) ? 'restyled' : undefined
}

function kindOfAttribute(element: Element, name: string, before: string | null): Kind | undefined {
  const now = attribute(element, name)
  if (now === before || PASSING.test(name)) return undefined
  if (name === 'style')
    return kindOfProperties(
      differing(declarationsIn(before), declarationsIn(now)).map((one) => one.split(':')[0] ?? ''),
    )
  if (name === 'class') {
    const classes = differing(before?.split(/\s+/) ?? [], now?.split(/\s+/) ?? [])
    return classes.some((one) => one && !PASSING.test(one) && stylesClass(element, one)) ? 'restyled' : undefined
  }
  if (element instanceof SVGElement && !UNDRAWN_SVG_ATTRIBUTES.test(name)) return kindOfProperties([name])
  const isDrawnOne = DRAWN_ATTRIBUTES.test(name) && !(name === 'value' && element instanceof HTMLInputElement)
  return isDrawnOne || (name !== 'tabindex' && stylesAttribute(element, name)) ? 'restyled' : undefined
}

/** An element that a look-alike has replaced is no change to the eye. */
function hasOtherShapes({ added, removed }: Trace): boolean {
  const counts = (element: Element): boolean => !PASSING.test(attribute(element, 'class') ?? '')
  const gone = [...removed].filter(
    (element) => !element.isConnected && !matches(element, NEVER_SEEN) && counts(element),
  )
  const isNew = (element: Element): boolean => {
    if (removed.has(element)) return false
    const twin = gone.findIndex((other) => other.isEqualNode(element))
    if (twin >= 0) gone.splice(twin, 1)
    return twin < 0 && counts(element) && isVisible(element)
  }
  // One with text that left no line behind was not showing.
  return [...added].filter(isNew).length > 0 || gone.some((element) => !rawText(element).trim())
}

function kindOf(element: Element, trace: Trace): Kind | undefined {
  if (!element.isConnected) return undefined
  const parent = element.parentElement
  // What has just been hidden counts, as long as its place can be seen.
  if (!(parent ? isDrawn(parent) : true) || tagOf(element) === 'head') return undefined
  const kinds = [...trace.before].map(([name, before]) => kindOfAttribute(element, name, before))
  if (trace.wasPlayed) return 'changed the playback of'
  const isShown = isVisible(element) || element === pageRoot()
  if (!isShown)
    return kinds.includes('restyled') && !rawText(element).trim() && wasShown(element, trace) ? 'restyled' : undefined
  if (trace.wasDrawnOn && hasArea(element)) kinds.push('drawn on')
  if (hasOtherShapes(trace)) kinds.push('shapes added or removed in')
  if (trace.wasScrolled) kinds.push('scrolled')
  return KINDS.find((kind) => kinds.includes(kind))
}

function wasShown(element: Element, { before }: Trace): boolean {
  if (matches(element, 'script, style, link, iframe, textarea, input')) return false
  return before.has('class') || before.get('hidden') === null || !/none|hidden/.test(before.get('style') ?? 'none')
}

function labelOf(page: ReadContext, element: Element): string {
  if (element === pageRoot() || element === document.documentElement) return 'the page'
  const role = roleOf(page, element)
  const id = attribute(element, 'id')
  const firstClass = attribute(element, 'class')?.trim().split(/\s/)[0]
  const tag = `${tagOf(element)}${id ? `#${id}` : firstClass ? `.${firstClass}` : ''}`
  const words = role ? nameOf(page, element) : shortText(page, element, NAME_CHARS)
  const kind = role && words ? role : page.redactor.clip(tag, NAME_CHARS)
  return words ? `${kind} ${JSON.stringify(page.redactor.clip(words, NAME_CHARS))}` : kind
}

function describe(page: ReadContext, kind: Kind, elements: Element[]): string {
  const place = (element: Element): string => {
    const { x, y, width, height } = boxOf(element)
    if (kind === 'moved') return ` to ${Math.round(x)},${Math.round(y)}`
    return kind === 'resized' ? ` to ${Math.round(width)}x${Math.round(height)}` : ''
  }
  const named = elements.slice(0, NAMED_ELEMENTS).map((element) => labelOf(page, element) + place(element))
  return `${kind} ${named.join(', ')}${elements.length > named.length ? ` and ${elements.length - named.length} more` : ''}`
}

function isSameList(one: unknown[], other: unknown[]): boolean {
  return one.length === other.length && one.every((item, index) => item === other[index])
}

/** The text itself is left out: a selection may cut a secret in two. */
function describeSelection(selection: string): string {
  return selection ? `selected ${selection.length - selection.indexOf(' ') - 1} characters` : 'ended the selection'
}

/** A script's animation that keeps its last frame leaves no trace in the document. */
function animatedSince({ activity }: ReadContext, since: number): Element[] {
  return document.getAnimations().flatMap((animation) => {
    const { effect, id, playState, startTime } = animation
    const isKept = playState === 'finished' && Number(startTime) >= since && id !== activity.markerId
    const target = isKept && !(animation instanceof CSSAnimation) && effect instanceof KeyframeEffect && effect.target
    return target && isVisible(target) ? [target] : []
  })
}

function surfaceChanges(page: ReadContext, { before, caret = [] }: TraceRecord): (string | false)[] {
  if (!before) return []
  const { selection, title, sheets } = surfaceNow()
  const now = caretNow()
  const animated = animatedSince(page, before.at - FRAME_MS)
  const hasCaretMoved = caret.length > 0 && caret[0] === now[0] && !isSameList(caret, now)
  return [
    selection === before.selection ? hasCaretMoved && 'moved the caret' : describeSelection(selection),
    title !== before.title && `the title is now ${JSON.stringify(page.redactor.clip(title, NAME_CHARS * 2))}`,
    animated.length > 0 && describe(page, 'restyled', animated),
    !isSameList(sheets, before.sheets) && 'changed the style sheets',
  ]
}

function focusChange(page: ReadContext, { focus }: TraceRecord): string | undefined {
  const now = activeElement()
  if (!focus || !now || !roleOf(page, now)) return undefined
  const isExpected = (element: Element): boolean =>
    focus.includes(element) || focus.some((target) => target instanceof HTMLLabelElement && target.control === element)
  // The path of an event leaves out what is in a closed shadow root.
  const isInPressed = closest(now, (element) => element === focus[0]) !== undefined && focus.length > 1
  return isExpected(now) || isInPressed ? undefined : `moved the focus to ${labelOf(page, now)}`
}

/** One line of our own, or none if nothing at all has happened. */
export function wordlessChanges(page: ReadContext, record: TraceRecord): string[] {
  const byKind = Map.groupBy(record.elements, ([element, trace]) => kindOf(element, trace))
  const found = KINDS.flatMap((kind) => {
    const elements = byKind.get(kind)?.map(([element]) => element)
    return elements ? [describe(page, kind, elements)] : []
  })
  const said = [...found, ...surfaceChanges(page, record), focusChange(page, record)].filter(Boolean)
  if (said.length === 0 && record.isCut) said.push('too much was redrawn to compare its looks')
  return said.length > 0 ? [`(same text; ${defuse(said.join('; '))})`] : []
}
