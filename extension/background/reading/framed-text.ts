import { frameMark } from '../../../protocol/frame-mark.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import type { Control } from '../../../protocol/result.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'
import { canAnswer, childrenAt, fromBystander, stateOf } from './frames.ts'

const SMALLEST_VIEW_TOKENS = 60
const LABEL_TOKENS = 14
const UNPAIRED_FRAME = '[frame that has not loaded or does not answer]'

function whyUnread({ bar }: PageDocument): string {
  if (!bar) return ', not read'
  return `, not read: ${bar.site} is ${bar.why === 'unapproved' ? 'not approved; pass its frameId to ask' : 'blocked'}`
}

/** Joins the outlines of a document and its frames into one text, within one budget. */
export class FramedText {
  readonly controls: Control[] = []
  readonly inspected = new Set<PageDocument>()
  /** The ref of what each frame has in focus. Only one of them has the tab's focus. */
  readonly focusIn = new Map<PageDocument, string>()
  tokensLeft: number
  controlsLeft: number
  readonly #op: Operation
  readonly #tab: Tab
  readonly #selectors: boolean | undefined

  constructor(op: Operation, tab: Tab, limits: { tokens: number; limit?: number; selectors?: boolean }) {
    this.#op = op
    this.#tab = tab
    this.tokensLeft = limits.tokens
    this.controlsLeft = limits.limit ?? Number.POSITIVE_INFINITY
    this.#selectors = limits.selectors
  }

  get hasRoom(): boolean {
    return this.tokensLeft >= SMALLEST_VIEW_TOKENS && this.controlsLeft > 0
  }

  /** Takes an outline in, and gives its text with each frame read in its place, or at least named. */
  async add(document: PageDocument, outline: Outline, readsFrames: boolean = true): Promise<string> {
    this.controls.push(...outline.controls.map((control) => document.place(control)))
    this.inspected.add(document)
    this.tokensLeft -= outline.tokens + outline.frameKeys.length * LABEL_TOKENS
    this.controlsLeft -= outline.controls.length
    document.shownAt = document.lastSaid?.url
    const children = await childrenAt(this.#op, this.#tab, document, outline.frameKeys)
    let { text } = outline
    for (const [index, key] of outline.frameKeys.entries()) {
      const child = children.get(key)
      const content = child && readsFrames ? await this.read(child, outline.frameKeys.length - index) : undefined
      const label = child ? `[frame ${child.frameId}${readsFrames ? whyUnread(child) : ''}]` : UNPAIRED_FRAME
      text = text.replace(frameMark(key), () => content ?? label)
    }
    return text
  }

  /** A frame's view between its labels, if there is room. `sharers` is how many frames still want some of it. */
  async read(frame: PageDocument, sharers: number = 1, query?: string): Promise<string | undefined> {
    if (!this.hasRoom || frame.bar || !canAnswer(frame) || stateOf(this.#tab, frame) !== 'ready') return undefined
    const tokens = Math.max(SMALLEST_VIEW_TOKENS, Math.floor(this.tokensLeft / Math.min(sharers, 2)))
    const limit = Number.isFinite(this.controlsLeft) ? this.controlsLeft : undefined
    const view = await fromBystander(
      this.#op,
      frame.call(this.#op, 'view', { tokens, limit, query, selectors: this.#selectors }),
    )
    if (!view) return undefined
    if (view.focus) this.focusIn.set(frame, view.focus)
    if (query && view.isEmpty) {
      this.inspected.add(frame)
      return undefined
    }
    const rest = view.nextOffset === undefined ? '' : `; more with frameId, offset ${view.nextOffset}`
    return `[frame ${frame.frameId}]\n${await this.add(frame, view, !query)}\n[end of frame${rest}]`
  }
}
