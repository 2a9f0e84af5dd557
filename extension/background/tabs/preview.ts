import type { LoadedFiles, Result } from '../../../protocol/result.ts'
import type { Operation } from '../base/operation.ts'
import type { NetworkManager } from '../cdp/network.ts'
import { originPin } from '../cdp/origin-pin.ts'
import type { DebuggerSession } from '../cdp/session.ts'
import type { Documents } from '../page/documents.ts'
import type { PreviewRecord, TabRecord } from '../storage/records.ts'
import type { Conversation } from './conversation.ts'
import type { Driver } from './driver.ts'
import { LoadedFileLog } from './loaded-files.ts'

type PreviewDeps = {
  tab: Pick<TabRecord, 'id' | 'chromeId' | 'kind'>
  conversation: Conversation
  session: DebuggerSession
  network: NetworkManager
  documents: Documents
  driver: Driver
  commit(): void
}

/** A page loads its files in a burst, and the record is stored once for all of them. */
const COMMIT_DELAY_MS = 100

/** What makes a tab a preview: one origin, no cache, and a record of what was loaded and whether it was verified. */
export class Preview {
  readonly #deps: PreviewDeps
  readonly #record: PreviewRecord
  readonly #files: LoadedFileLog
  readonly #stops: (() => void)[]
  #commitTimer: number | undefined
  #refusal: { opId: symbol | undefined; text: string } | undefined

  constructor(record: PreviewRecord, deps: PreviewDeps) {
    const { tab, session, network } = deps
    this.#deps = deps
    this.#record = record
    this.#files = new LoadedFileLog(record)
    const { onResponseStarted } = chrome.webRequest
    onResponseStarted.addListener(this.#onResponse, { tabId: tab.chromeId, urls: [`${record.origin}/*`] }, [
      'responseHeaders',
    ])
    this.#stops = [
      () => onResponseStarted.removeListener(this.#onResponse),
      network.addRoute(originPin(session, record.origin, (url) => this.#onRefused(url))),
      // A service worker could answer with an old file. A dev server's is left alone, since it may be the app's backend.
      network.need({ disableCache: true, bypassServiceWorker: tab.kind === 'file' }),
    ]
  }

  get assetCache(): Result['assetCache'] {
    return this.#deps.network.isCacheDisabled ? 'disabled' : 'enabled'
  }

  /** For the host, which compares it with the disk. Undefined in a server preview. */
  get loadedFiles(): LoadedFiles | undefined {
    return this.#deps.tab.kind === 'file' ? this.#record.files : undefined
  }

  stop(): void {
    for (const stop of this.#stops) stop()
  }

  setVerified(isVerified: boolean): void {
    this.#record.isChecked = isVerified
    this.#commitSoon()
  }

  onDocument(documentId: string = ''): void {
    this.#files.onDocument(documentId)
    this.setVerified(false)
  }

  /** Why a navigation was stopped during this operation, if one was. */
  refusedDuring(op: Operation): string | undefined {
    return this.#refusal?.opId === op.id ? this.#refusal.text : undefined
  }

  async requireAtOrigin(op: Operation): Promise<void> {
    const { documents } = this.#deps
    const top = await documents.main(op)
    const awaitsFirstPage = top.address.url === 'about:blank' && documents.isNavigating
    if (!awaitsFirstPage) top.requirePinnedOrigin()
  }

  readonly #onResponse = (response: chrome.webRequest.OnResponseStartedDetails): void => {
    if (this.#deps.tab.kind === 'file') {
      this.#files.onResponse(response)
      this.#commitSoon()
    } else if (!this.#deps.driver.operation && ['script', 'stylesheet'].includes(response.type)) {
      // We cannot see a server's files, but code that arrives unasked is how a hot update shows.
      this.setVerified(false)
    }
  }

  #onRefused(url: string): void {
    const { driver, conversation, tab } = this.#deps
    const text = `A preview stays on its origin, so ${conversation.redactor.quote(url, 200)} was not loaded. Use open for flows that leave the origin.`
    this.#refusal = { opId: driver.operation?.id, text }
    conversation.tell({ kind: 'blocked', text, url, tabId: tab.id })
  }

  #commitSoon(): void {
    this.#commitTimer ??= setTimeout(() => {
      this.#commitTimer = undefined
      this.#deps.commit()
    }, COMMIT_DELAY_MS)
  }
}
