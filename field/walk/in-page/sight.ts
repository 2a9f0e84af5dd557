import type { Change, Look, Wake } from '../sightings.ts'
import {
  CONTROLS,
  drawnNodes,
  fold,
  frameDocuments,
  is,
  isEditable,
  isElement,
  lineage,
  parentOf,
  placeOf,
  shows,
} from './tree.ts'

type Line = Pick<Change, 'kind' | 'text'> & { node: Node; place: string; name?: string }

const STATES = ['aria-expanded', 'aria-checked', 'aria-selected', 'aria-pressed', 'aria-disabled']
const INPUTS = 'pointerout pointerover pointermove pointerdown pointerup click keydown keyup input change invalid wheel'
/** Mutations of one node that are closer than this are one change, as in a fade. */
const BURST_MS = 400
/** A transition can show a mutation this much later. */
const EFFECT_MS = 2_500
const TEXT_CHARS = 300
/** A code editor's line numbers say nothing that its text does not. */
const GUTTERS = '.cm-gutters, .ace_gutter, .monaco-editor .margin'
/** Where editors that are not `contenteditable` draw their text. */
const DRAWN_CODE = '.ace_content, .monaco-editor .view-lines'

function describeControl(control: Element): string {
  const states = STATES.filter((state) => /^(true|mixed)$/.test(control.getAttribute(state) ?? ''))
  const isField = is(control, 'input') || is(control, 'textarea') || is(control, 'select')
  return [
    `<${control.getAttribute('role') ?? control.localName}>`,
    control.getAttribute('aria-label'),
    isField && JSON.stringify(control.value),
    control.matches(':checked') && 'checked',
    control.matches(':disabled') && 'disabled',
    ...states,
  ]
    .filter(Boolean)
    .join(' ')
}

function lineOf(node: Node): Pick<Line, 'kind' | 'text' | 'name'> | undefined {
  if (isElement(node)) {
    if (!node.matches(CONTROLS) || !shows(node)) return undefined
    const { width, height } = node.getBoundingClientRect()
    return width > 1 && height > 1
      ? { kind: 'control', text: describeControl(node), name: fold(node.textContent) }
      : undefined
  }
  const [text, parent] = [fold(node.nodeValue), parentOf(node)]
  if (!text || !parent || (/^\d+$/.test(text) && parent.closest(GUTTERS))) return undefined
  const isEntry = isEditable(parent) || parent.closest(DRAWN_CODE)
  return { kind: isEntry ? 'entry' : parent.closest(CONTROLS) ? 'label' : 'text', text }
}

/** The lines that `others` has no counterpart for. A line whose own node still says the same is matched first. */
function without(lines: Line[], others: Line[]): Line[] {
  const textOf = new Map(others.map(({ node, text }) => [node, text]))
  const kept = new Set(lines.filter(({ node, text }) => textOf.get(node) === text).map(({ node }) => node))
  const spare = new Map<string, number>()
  for (const { node, text } of others) if (!kept.has(node)) spare.set(text, (spare.get(text) ?? 0) + 1)
  return lines.filter(({ node, text }) => {
    if (kept.has(node)) return false
    const left = spare.get(text) ?? 0
    spare.set(text, left - 1)
    return left <= 0
  })
}

function isFocusInField(): boolean {
  let focus = document.activeElement
  for (let inner = focus; inner; ) {
    focus = inner
    inner = (is(inner, 'iframe') ? inner.contentDocument : inner.shadowRoot)?.activeElement ?? null
  }
  return focus !== null && (isEditable(focus) || focus.matches('input:read-write, textarea:read-write'))
}

function animatingSince(): number | undefined {
  const starts = document
    .getAnimations()
    .filter(({ playState, effect }) => playState === 'running' && Number.isFinite(effect?.getComputedTiming().endTime))
    .map(({ currentTime }) => Date.now() - Number(currentTime))
  return starts.length > 0 ? Math.max(...starts) : undefined
}

/** Follows the text and the controls that a person could see by scrolling, from one look to the next. */
export class Sight {
  /** The elements that the latest input of each type passed. The page may have replaced some since. */
  readonly targets = new Map<string, Element[]>()
  readonly #touches = new WeakMap<Node, { first: number; last: number }>()
  readonly #places = new WeakMap<Node, string>()
  readonly #watched = new WeakSet<Node>()
  readonly #mutations = new MutationObserver((records) => this.#note(records))
  readonly #inputs: Wake[] = []
  #lines: Line[] | undefined
  #isDirty = true

  constructor() {
    // The address changes without a mutation. Its line belongs to the document.
    const navigation: EventTarget | undefined = Reflect.get(window, 'navigation')
    navigation?.addEventListener('currententrychange', () => {
      this.#isDirty = true
      this.#touches.set(document, { first: Date.now(), last: Date.now() })
    })
  }

  /** Unless `isThorough`, a page is not read again while its DOM has stayed the same. */
  look(isThorough: boolean): Look {
    this.#note(this.#mutations.takeRecords())
    const before = this.#lines
    const now = before && !isThorough && !this.#isDirty ? before : this.#read()
    const hasMutated = this.#isDirty
    this.#lines = now
    this.#isDirty = false
    return {
      document: performance.timeOrigin,
      url: location.href,
      at: Date.now(),
      changes: before && before !== now ? this.#compare(before, now) : [],
      hasMutated,
      inputs: this.#inputs.splice(0),
      isLoading: [document, ...frameDocuments(document)].some(({ readyState }) => readyState !== 'complete'),
      animatingSince: animatingSince(),
      isFocusInField: isFocusInField(),
    }
  }

  #read(): Line[] {
    const lines: Line[] = [{ kind: 'address', text: location.href, node: document, place: 'address' }]
    for (const node of document.body ? drawnNodes(document.body) : []) {
      if (is(node, 'body')) this.#watch(node.ownerDocument)
      if (isElement(node) && node.shadowRoot) this.#watch(node.shadowRoot)
      const line = lineOf(node)
      if (!line) continue
      // A node that has been removed no longer has its place.
      const place = this.#places.get(node) ?? placeOf(node)
      this.#places.set(node, place)
      lines.push({ ...line, node, place })
    }
    return lines
  }

  #compare(before: Line[], now: Line[]): Change[] {
    const known = new Set(before.map(({ text }) => text))
    // A label that only screen readers got was in the control's name all along.
    const names = before.flatMap(({ name }) => name ?? []).join('\n')
    const change = (sign: Change['sign'], { kind, text, place, node }: Line): Change => ({
      sign,
      kind,
      place,
      text: text.slice(0, TEXT_CHARS),
      at: this.#changedAt(node),
      isNew: !known.has(text) && !(kind === 'label' && names.includes(text)),
    })
    return [
      ...without(now, before).map((line) => change('+', line)),
      ...without(before, now).map((line) => change('-', line)),
    ]
  }

  #changedAt(node: Node): number | undefined {
    // Pages keep changing the classes of these two, which would date every change.
    const around = lineage(node).filter((element) => !/^(html|body)$/.test(element.localName))
    const touches = [node, ...around].flatMap((one) => this.#touches.get(one) ?? [])
    const [latest] = touches.toSorted((one, other) => other.last - one.last)
    return latest && latest.last > Date.now() - EFFECT_MS ? latest.first : undefined
  }

  #note(records: MutationRecord[]): void {
    const now = Date.now()
    for (const { type, target, addedNodes, removedNodes } of records) {
      this.#isDirty = true
      for (const node of type === 'childList' ? [...addedNodes, ...removedNodes] : [target]) this.#touch(node, now)
    }
  }

  #touch(node: Node, now: number): void {
    const earlier = this.#touches.get(node)
    this.#touches.set(node, { first: earlier && now - earlier.last < BURST_MS ? earlier.first : now, last: now })
  }

  #watch(root: Document | ShadowRoot): void {
    if (this.#watched.has(root)) return
    this.#watched.add(root)
    this.#mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true })
    const onInput = (event: Event): void => {
      const now = Date.now()
      this.#inputs.push({ kind: 'input', label: event.type, begunAt: now, from: now, to: now })
      this.targets.set(event.type, lineage(event.composedPath()[0] as Node))
    }
    const view = 'defaultView' in root ? root.defaultView : undefined
    for (const type of INPUTS.split(' ')) view?.addEventListener(type, onInput, { capture: true, passive: true })
  }
}
