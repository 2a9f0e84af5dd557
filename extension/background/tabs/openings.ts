import { Emitter } from '../../../protocol/emitter.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { DebuggerSession } from '../cdp/session.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Conversation, ToldEvent } from './conversation.ts'
import type { Driver } from './driver.ts'

/** A `notice` is word from the page script, of a prompt or a copy. */
type Opening = 'popup' | 'download' | 'notice'
type OpeningsDeps = { session: DebuggerSession; driver: Driver; conversation: Conversation; changed: Emitter }

/** A window that has not appeared this long after the page asked for it was stopped by Chrome's popup blocker. */
const APPEARS_MS = 500

const ALLOWING =
  'the user can allow popups in the side panel, or with: tabreins config set popups allow. Then act again, or leave this step to them with ask_user.'

/** `open` does for a link. A window that a script opens may have to answer the page, and `open` cuts that tie. */
export function blockedWindow(url: string, isLink: boolean = false): ToldEvent {
  const text = 'A new window was blocked.'
  if (!isWebUrl(url) && !/^(about|blob):|^$/.test(url)) return { kind: 'popup', text, url }
  const opening = isLink
    ? 'Use open if you need it.'
    : `open can show it, but a sign-in will not work that way: ${ALLOWING}`
  return {
    kind: 'popup',
    blocked: 'popups',
    text: `${text} ${isWebUrl(url) ? opening : `If you need it, ${ALLOWING}`}`,
    url,
  }
}

/** No setting of ours lets such a window through. */
function blockedByChrome(url: string): ToldEvent {
  const text =
    'A new window was blocked by the browser, as no click led to it. Use open to see it. For a sign-in, use ask_user.'
  return { kind: 'popup', text, url }
}

export function blockedDownload(url: string): ToldEvent {
  const text =
    "A download was blocked. To save it in the project, use download with the same selector or this url. For the browser's own downloads, the user can allow them in the side panel, or with: tabreins config set downloads allow"
  return { kind: 'download', blocked: 'downloads', text, url }
}

/** The windows and downloads that the agent has set off in a tab. An action waits for those that are under way. */
export class Openings {
  /** Emits each address that may turn into a download of the agent's. */
  readonly downloadAnnounced = new Emitter<string>()
  /** Emits what a page would have opened or downloaded while `download` awaits a file. */
  readonly caught = new Emitter<{ document: PageDocument | undefined; url?: string; name: string }>()
  readonly conversation: Conversation
  readonly driver: Driver
  readonly #changed: Emitter
  readonly #expected = new Set<Opening>()
  #downloadedAt = 0
  #openedWindowAt = 0

  constructor({ session, driver, conversation, changed }: OpeningsDeps) {
    this.conversation = conversation
    this.driver = driver
    this.#changed = changed
    session.on('Page.windowOpen', ({ url, userGesture }) => driver.isAgent && this.#onWindowAsked(url, userGesture))
    session.on('Page.downloadWillBegin', ({ url }) => {
      if (!driver.isAgent) return
      this.downloadAnnounced.emit(url)
      this.#downloadedAt = Date.now()
      this.expect('download')
    })
  }

  get isBusy(): boolean {
    return this.#expected.size > 0
  }

  hasDownloadedSince(time: number): boolean {
    return this.#downloadedAt >= time
  }

  /** A navigation has ended in a file that we took, so no download of the browser's is to be waited for. */
  noteTaken(): void {
    this.#downloadedAt = Date.now()
    this.#changed.emit()
  }

  expect(opening: Opening): void {
    this.#expected.add(opening)
    this.#changed.emit()
  }

  conclude(opening: Opening): void {
    this.#expected.delete(opening)
    this.#changed.emit()
  }

  /** A new action does not wait for what an earlier one left. */
  reset(): void {
    this.#expected.clear()
  }

  onWindowOpened(url: string): void {
    this.#openedWindowAt = Date.now()
    this.expect('popup')
    // The address may turn out to be a file, before any debugger is on the new tab to say so.
    if (this.driver.isAgent) this.downloadAnnounced.emit(url)
  }

  #onWindowAsked(url: string, hasUserGesture: boolean): void {
    const askedAt = Date.now()
    this.expect('popup')
    if (hasUserGesture) return
    setTimeout(() => {
      if (this.#openedWindowAt < askedAt) this.conversation.tell(blockedByChrome(url))
      this.conclude('popup')
    }, APPEARS_MS)
  }
}
