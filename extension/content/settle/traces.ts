import { activeElement, pageRoot } from '../dom/dom.ts'
import type { Scope } from '../dom/scope.ts'

/** What has happened to one element. `before` has the earlier value of each attribute that was set. */
export type Trace = {
  at: number
  before: Map<string, string | null>
  added: Set<Element>
  removed: Set<Element>
  wasDrawnOn?: boolean
  wasScrolled?: boolean
  wasPlayed?: boolean
}

/** What can change with no trace on any element of the body. */
export type Surface = { at: number; selection: string; title: string; sheets: unknown[] }

/** `focus` is where the input itself put the focus or found it. It is unset if no key or button was pressed. */
export type TraceRecord = {
  elements: Map<Element, Trace>
  isCut: boolean
  before?: Surface
  focus?: EventTarget[]
  /** Where the caret was at the first key. */
  caret?: unknown[]
}

const MOST_ELEMENTS = 500
/** The input's target and so many elements around it are followed even if they were changing all the time. */
const NEAR_INPUT = 3

/** The selected text, after its place in a field. Empty for a mere caret. */
function selectionNow(): string {
  const selection = getSelection()
  if (selection?.type !== 'Range') return ''
  const field = activeElement()
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
  return `${isField ? field.selectionStart : selection.anchorOffset} ${selection}`
}

function ruleCount(sheet: CSSStyleSheet): number {
  // Only a sheet of the page's own making is changed rule by rule, and another site's cannot be read.
  return sheet.href === null ? sheet.cssRules.length : 0
}

export function surfaceNow(): Surface {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets]
  return {
    at: performance.now(),
    selection: selectionNow(),
    title: Reflect.get(Document.prototype, 'title', document),
    sheets: sheets.flatMap((sheet) => (sheet.disabled ? [] : [sheet, ruleCount(sheet)])),
  }
}

export function caretNow(): unknown[] {
  const field = activeElement()
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return [field, field.selectionStart]
  const selection = field instanceof HTMLElement && field.isContentEditable ? getSelection() : null
  return selection ? [field, selection.focusNode, selection.focusOffset] : []
}

function scrollerOf(target: EventTarget): Element | undefined {
  if (target === document) return document.scrollingElement ?? pageRoot()
  return target instanceof Element ? target : undefined
}

function positionOf({ scrollLeft, scrollTop }: Element): string {
  return `${scrollLeft},${scrollTop}`
}

/** Keeps what actions do to a page besides changing its text, so that "no change" is said only if nothing did. */
export class Traces {
  #record: TraceRecord = { elements: new Map(), isCut: false }
  #hasBegun = false
  #nearInput: EventTarget[] = []
  /** Bringing an element into view scrolls those around it, and the events for that may come after the press. */
  #positionsAtInput: Map<EventTarget, string> | undefined

  constructor(scope: Scope) {
    for (const type of ['pointerdown', 'keydown']) scope.listen(window, type, (event) => this.#onInput(event))
    for (const type of ['play', 'pause', 'seeking', 'volumechange', 'ratechange'])
      scope.listen(window, type, ({ target }) => this.#onPlayback(target))
  }

  /** What happened before the first action since the last look is none of its doing. */
  begin(since: number): void {
    if (this.#hasBegun) return
    this.#hasBegun = true
    const elements = new Map([...this.#record.elements].filter(([, { at }]) => at > since))
    this.#record = { elements, isCut: false, before: surfaceNow() }
  }

  /** Undefined if no action has reached the document since this was last asked. */
  take(): TraceRecord | undefined {
    const taken = this.#hasBegun ? this.#record : undefined
    this.#record = { elements: new Map(), isCut: false }
    this.#hasBegun = false
    this.#nearInput = []
    this.#positionsAtInput = undefined
    return taken
  }

  noteMutation(
    { target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord,
    isTicking: boolean,
  ): void {
    const element = target instanceof ShadowRoot ? target.host : target
    const trace = element instanceof Element ? this.#traceOf(element, isTicking) : undefined
    if (!trace) return
    if (attributeName && !trace.before.has(attributeName)) trace.before.set(attributeName, oldValue)
    for (const node of removedNodes) {
      if (node instanceof Element && !trace.added.delete(node) && trace.removed.size < MOST_ELEMENTS)
        trace.removed.add(node)
    }
    for (const node of addedNodes)
      if (node instanceof Element && trace.added.size < MOST_ELEMENTS) trace.added.add(node)
  }

  noteDrawn(canvas: Element, isTicking: boolean): void {
    // Keys that go to no element go to the game.
    const trace = this.#traceOf(canvas, isTicking && this.#nearInput[0] !== document.body)
    if (trace) trace.wasDrawnOn = true
  }

  noteScroll(target: EventTarget): void {
    const scroller = scrollerOf(target)
    if (!scroller || !this.#positionsAtInput || this.#positionsAtInput.get(target) === positionOf(scroller)) return
    const trace = this.#traceOf(scroller, false)
    if (trace) trace.wasScrolled = true
  }

  #onPlayback(target: EventTarget | null): void {
    // A video that loops seeks by itself.
    const trace = target instanceof HTMLMediaElement && !(target.loop && target.seeking) && this.#traceOf(target, false)
    if (trace) trace.wasPlayed = true
  }

  #traceOf(element: Element, isTicking: boolean): Trace | undefined {
    const { elements } = this.#record
    if (isTicking && !this.#nearInput.includes(element)) return undefined
    if (!elements.has(element) && elements.size >= MOST_ELEMENTS) {
      this.#record.isCut = true
      return undefined
    }
    const trace = elements.get(element) ?? { at: 0, before: new Map(), added: new Set(), removed: new Set() }
    trace.at = performance.now()
    elements.set(element, trace)
    return trace
  }

  #onInput(event: Event): void {
    if (!this.#hasBegun || !event.isTrusted) return
    const path = event.composedPath()
    this.#nearInput = path.slice(0, NEAR_INPUT)
    if (event.type === 'pointerdown') this.#record.focus = [...path, activeElement() ?? document]
    else this.#record.focus ??= [activeElement() ?? document]
    if (event.type === 'keydown') this.#record.caret ??= caretNow()
    this.#positionsAtInput ??= new Map(
      path.flatMap((target) => {
        const scroller = scrollerOf(target)
        return scroller ? [[target, positionOf(scroller)] as const] : []
      }),
    )
  }
}
