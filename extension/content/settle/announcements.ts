import { Emitter } from '../../../protocol/emitter.ts'
import type { PageOutcome, PageReply } from '../../../protocol/page-api.ts'
import { closest, descendants, hasMoreElementsThan, matches, pageRoot, rawText, shadowOf, tagOf } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import type { Scope } from '../dom/scope.ts'
import { isVisible } from '../dom/visibility.ts'
import { notify } from '../link/notify.ts'
import { shortText } from '../secrets/masked-text.ts'
import type { SecretsContext } from '../secrets/secrets.ts'
import type { Activity } from './activity.ts'
import { LIVE_REGIONS, saysWork } from './signs.ts'

/** `at` is when it came, or 0 if it was there before us. */
type Showing = { text: string; isSeen: boolean; at: number }
type AnnouncementsContext = SecretsContext & { readonly scope: Scope; readonly activity: Activity }

/** Nobody can read what is there for less. */
const LOOK_AFTER_MS = 50
const FADE_IN_MS = 600
/** A live region with more text is a part of the page, and no message. */
const MESSAGE_CHARS = 500
const SEARCHED_ELEMENTS = { page: 5_000, part: 150 }
const CHANGED_NODES = 200
/** After one action. A status that changes more often is a ticker. */
const MOST_TOLD = { inAll: 5, byStatus: 2 }

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

function isAlert(region: Element): boolean {
  return matches(region, '[role=alert], [aria-live=assertive]')
}

/** A counter counts on, and a stream grows. */
function goesOnIn(before: string, after: string): boolean {
  return after.includes(before) || before.replace(/\d+/g, '0') === after.replace(/\d+/g, '0')
}

/** Tells the worker of each alert or status text that goes without having been in an answer. */
export class Announcements {
  /** Emits each text as it comes. */
  readonly shown = new Emitter<string>()
  readonly #page: AnnouncementsContext
  readonly #showing = new Map<Element, Showing>()
  readonly #changed = new Set<Node>()
  /** Regions that were there when we came, with their text then. A status among them is no news. */
  readonly #found = new Map<Element, string>()
  /** Regions that have changed and show no text yet. A transition leaves no mutation, so they get another look. */
  readonly #fadingIn = new Map<Element, number>()
  #told: Element[] = []
  #toldAfter: unknown
  #timer: number | undefined

  constructor(page: AnnouncementsContext) {
    const { scope, activity } = page
    this.#page = page
    activity.met.listen((root) => {
      if (root === document && hasMoreElementsThan(pageRoot(), SEARCHED_ELEMENTS.page)) return
      for (const region of descendants(root, LIVE_REGIONS)) this.#found.set(region, rawText(region))
      if (this.#found.size > 0) this.#lookIn(LOOK_AFTER_MS)
    })
    activity.mutated.listen((mutations) => this.#onMutations(mutations))
    scope.listen(window, 'pagehide', () => this.#onLeaving())
    scope.onEnd(() => clearTimeout(this.#timer))
  }

  /** The latest of those on show that have come since we did. */
  get messages(): PageReply['messages'] {
    const news = [...this.#showing.values()].filter(({ text, at }) => at > 0 && !saysWork(text))
    return news.length > 0 ? news.slice(-MOST_TOLD.inAll).map(({ text, at }) => ({ text, at })) : undefined
  }

  /** What the agent reads in these answers need not be told later. */
  noteAnswers(outcomes: PageOutcome[]): void {
    const texts = outcomes.flatMap(({ value }) => (value instanceof Object && 'text' in value ? `${value.text}` : []))
    if (texts.length === 0) return
    this.look()
    const unseen = [...this.#showing.values()].filter(({ isSeen }) => !isSeen)
    // A view puts its own words between those of a message that has a link or a button.
    const answered = new Set(unseen.length > 0 ? wordsIn(texts.join(' ')) : [])
    for (const showing of unseen) showing.isSeen = wordsIn(showing.text).every((word) => answered.has(word))
  }

  #onMutations(mutations: MutationRecord[]): void {
    for (const { type, target, addedNodes } of mutations) {
      // What is added to a large container is searched by itself.
      for (const node of type === 'childList' ? [target, ...addedNodes] : [target]) {
        if (this.#changed.size < CHANGED_NODES || (node instanceof Element && matches(node, LIVE_REGIONS)))
          this.#changed.add(node)
      }
    }
    this.#lookIn(LOOK_AFTER_MS)
  }

  #lookIn(ms: number): void {
    this.#timer ??= setTimeout(() => {
      forgetMemos()
      this.look()
      forgetMemos()
    }, ms)
  }

  #regionsAt(node: Node): Element[] {
    if (!node.isConnected) return []
    const around = closest(node, (element) => matches(element, LIVE_REGIONS))
    if (!(node instanceof Element) || hasMoreElementsThan(node, SEARCHED_ELEMENTS.part)) return around ? [around] : []
    // A toast that is a custom element has its role inside.
    for (const element of [node, ...descendants(node, '*')])
      if (tagOf(element).includes('-')) this.#page.activity.observeShadowOf(element)
    return [...(around ? [around] : []), ...descendants(node, LIVE_REGIONS), ...regionsInShadow(node)]
  }

  #textOf(region: Element): string {
    if (!isVisible(region)) return ''
    const text = this.#page.secrets.readMasked(() => shortText(this.#page, region, MESSAGE_CHARS))
    return text.length > MESSAGE_CHARS || wordsIn(text).length === 0 ? '' : text
  }

  /** Takes in what has changed, without waiting for the timer. */
  look(): void {
    const found = new Map(this.#found)
    const touched = [...this.#changed].flatMap((node) => this.#regionsAt(node))
    const before = new Map(this.#showing)
    const seen = new Set([...before.values()].flatMap(({ text, isSeen }) => (isSeen ? [text] : [])))
    for (const region of touched) this.#fadingIn.set(region, performance.now() + FADE_IN_MS)
    for (const region of new Set([...touched, ...this.#found.keys(), ...this.#fadingIn.keys(), ...before.keys()])) {
      const text = this.#textOf(region)
      const isOld = found.get(region) === rawText(region) && !isAlert(region) && !before.has(region)
      const isNew = !isOld && text !== '' && text !== before.get(region)?.text
      if (isNew && !saysWork(text)) this.shown.emit(text)
      if (text)
        this.#showing.set(region, {
          text,
          isSeen: isOld || seen.has(text),
          at: isNew ? Date.now() : (before.get(region)?.at ?? 0),
        })
      else this.#showing.delete(region)
      if (text || performance.now() > (this.#fadingIn.get(region) ?? 0)) this.#fadingIn.delete(region)
    }
    const texts = [...this.#showing.values()].map(({ text }) => text)
    for (const [region, { text, isSeen }] of before) {
      const next = this.#showing.get(region)?.text ?? ''
      if (!isSeen && !texts.some((other) => other.includes(text)) && !goesOnIn(text, next)) this.#tell(region, text)
    }
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#changed.clear()
    this.#found.clear()
    if (this.#fadingIn.size > 0) this.#lookIn(LOOK_AFTER_MS * 2)
  }

  #onLeaving(): void {
    for (const [region, { text, isSeen }] of this.#showing) if (!isSeen) this.#tell(region, text)
    this.#showing.clear()
  }

  #tell(region: Element, text: string): void {
    const { reaction } = this.#page.activity
    if (this.#toldAfter !== reaction) [this.#told, this.#toldAfter] = [[], reaction]
    const isTicker = !isAlert(region) && this.#told.filter((other) => !isAlert(other)).length >= MOST_TOLD.byStatus
    if (saysWork(text) || isTicker || this.#told.length >= MOST_TOLD.inAll) return
    this.#told.push(region)
    notify({ kind: 'announced', text })
  }
}

function regionsInShadow(host: Element): Element[] {
  const shadow = shadowOf(host)
  return shadow ? descendants(shadow, LIVE_REGIONS) : []
}
