import type { NetworkManager } from '../cdp/network.ts'
import type { Documents } from '../page/documents.ts'
import type { Conversation } from './conversation.ts'
import type { Driver } from './driver.ts'

type WriteGuardDeps = {
  tabId: string
  conversation: Conversation
  documents: Documents
  driver: Driver
  network: NetworkManager
}

const ADDRESS_CHARS = 150

/** Says when a tab may send no writes, because a site is look only. Chrome's request rules do the blocking. */
export class WriteGuard {
  readonly #deps: WriteGuardDeps
  #endBypass: (() => void) | undefined

  constructor(deps: WriteGuardDeps) {
    this.#deps = deps
  }

  /** The sites to and from which this tab's writes are blocked. There are none while the user has the tab. */
  get sites(): string[] {
    const { conversation, driver } = this.#deps
    return driver.hasUserActed ? [] : conversation.access.restrictedTo('look')
  }

  /** All of the tab's writes are blocked, also those of other sites' frames. */
  get coversTab(): boolean {
    const { top, pending } = this.#deps.documents
    return this.covers([top?.address.url ?? '', pending.get(0)?.url ?? ''])
  }

  covers(urls: string[]): boolean {
    const { conversation, driver } = this.#deps
    return !driver.hasUserActed && conversation.access.siteUnder('look', urls) !== undefined
  }

  /** What a service worker sends belongs to no tab, and would get past the rules. So the page is kept from using it. */
  refresh(): void {
    const isWanted = this.coversTab
    if (isWanted === (this.#endBypass !== undefined)) return
    this.#endBypass?.()
    this.#endBypass = isWanted ? this.#deps.network.need({ bypassServiceWorker: true }) : undefined
  }

  /** `sources` are the addresses of the documents that sent it. Another extension may have blocked it too. */
  onBlocked(method: string, url: string, sources: string[]): void {
    const { conversation, tabId } = this.#deps
    const site = conversation.access.siteUnder('look', [...sources, url])
    if (!site) return
    const request = conversation.redactor.quote(`${method} ${url.replace(/[?#].*/, '')}`, ADDRESS_CHARS)
    conversation.tell({ kind: 'blocked', text: `The write ${request} was blocked, as ${site} is look only.`, tabId })
  }
}
