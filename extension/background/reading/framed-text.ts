import type { Control } from '../../../protocol/envelope.ts'
import { frameMark } from '../../../protocol/frame-mark.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import type { Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { bestEffort, canAnswer, childrenAt } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Tab } from '../tabs/tab.ts'
import { stateOf } from './frames.ts'
import { reportOmissions } from './partial.ts'
import { viewOf } from './pdf.ts'

const SMALLEST_VIEW_TOKENS = 60
const LABEL_TOKENS = 14
const UNPAIRED_FRAME = '[frame that has not loaded or does not answer]'

function whyUnread({ block }: PageDocument): string {
  if (!block) return ', not read'
  return `, not read: ${block.site} is ${block.why === 'unapproved' ? 'not approved; pass its frameId to ask' : 'blocked'}`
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

  constructor(context: ToolContext, limits: { tokens: number; limit?: number; selectors?: boolean }) {
    this.#op = context.op
    this.#tab = context.tab
    this.tokensLeft = limits.tokens
    this.controlsLeft = limits.limit ?? Number.POSITIVE_INFINITY
    this.#selectors = limits.selectors
  }

  get hasRoom(): boolean {
    return this.tokensLeft >= SMALLEST_VIEW_TOKENS && this.controlsLeft > 0
  }

  /** Takes an outline in, and gives its text with each frame read in its place, or at least named. */
  async add(document: PageDocument, outline: Outline, readsFrames: boolean = true): Promise<string> {
    this.controls.push(...outline.controls.map((control) => document.withFrameId(control)))
    this.inspected.add(document)
    reportOmissions(this.#op, document, outline.omissions)
    if (outline.signInFields)
      this.#op.attach({ signInFields: [...(this.#op.attachments.signInFields ?? []), ...outline.signInFields] })
    this.tokensLeft -= outline.tokens + outline.frameKeys.length * LABEL_TOKENS
    this.controlsLeft -= outline.controls.length
    document.shownAt = document.lastSaid?.url
    const children = await childrenAt(this.#op, this.#tab.documents, document, outline.frameKeys)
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
    if (!this.hasRoom || frame.block || !canAnswer(frame) || stateOf(this.#tab, frame) !== 'ready') return undefined
    const tokens = Math.max(SMALLEST_VIEW_TOKENS, Math.floor(this.tokensLeft / Math.min(sharers, 2)))
    const limit = Number.isFinite(this.controlsLeft) ? this.controlsLeft : undefined
    const view = await bestEffort(
      this.#op,
      viewOf(this.#op, frame, { tokens, limit, query, selectors: this.#selectors }),
    )
    if (!view) return undefined
    if (view.focus) this.focusIn.set(frame, view.focus)
    if (query && view.isEmpty) {
      this.inspected.add(frame)
      reportOmissions(this.#op, frame, view.omissions)
      return undefined
    }
    const rest = view.nextOffset === undefined ? '' : `; more with frameId, offset ${view.nextOffset}`
    return `[frame ${frame.frameId}]\n${await this.add(frame, view, !query)}\n[end of frame${rest}]`
  }
}
