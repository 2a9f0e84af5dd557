import { LIMITS } from '../../../protocol/limits.ts'
import type { Reply, Result } from '../../../protocol/result.ts'
import { clip, quote } from '../../../protocol/text.ts'
import type { DebuggerSession } from '../browser/debugger.ts'
import type { Documents } from '../browser/documents.ts'
import type { Operation } from '../operation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { PreviewRecord, TabRecord } from '../tabs/records.ts'
import { LoadedFileLog } from './loaded-files.ts'
import { pinToOrigin } from './pin.ts'

type PreviewTab = {
  record: TabRecord
  conversation: Conversation
  debugger: DebuggerSession
  documents: Documents
  operation: Operation | undefined
}

const SAVE_DELAY_MS = 100

/** What makes a tab a preview: one origin, no cache, and a record of what was loaded and whether it was checked. */
export class Preview {
  assetCache: NonNullable<Result['assetCache']> = 'enabled'
  readonly #tab: PreviewTab
  readonly #record: PreviewRecord
  readonly #files: LoadedFileLog
  readonly #save: () => void
  #saveTimer: number | undefined
  #refusal: { op: Operation | undefined; text: string } | undefined

  constructor(tab: PreviewTab, record: PreviewRecord, save: () => void) {
    this.#tab = tab
    this.#record = record
    this.#save = save
    this.#files = new LoadedFileLog(record)
    pinToOrigin(tab.debugger, record.origin, (url) => this.#onRefused(url))
    tab.debugger.setUps.push((sessionId) => this.#turnCacheOff(sessionId))
    tab.debugger.on('Inspector.detached', () => {
      this.assetCache = 'enabled'
    })
    const filter = { tabId: tab.record.chromeId, urls: [`${record.origin}/*`] }
    chrome.webRequest.onResponseStarted.addListener(this.#onResponse, filter, ['responseHeaders'])
  }

  stop(): void {
    chrome.webRequest.onResponseStarted.removeListener(this.#onResponse)
  }

  setChecked(isChecked: boolean): void {
    this.#record.isChecked = isChecked
    this.#saveSoon()
  }

  onDocument(documentId: string = ''): void {
    this.#files.onDocument(documentId)
    this.setChecked(false)
  }

  /** Why a navigation was stopped during this operation, if one was. */
  refusedDuring(op: Operation): string | undefined {
    return this.#refusal?.op === op ? this.#refusal.text : undefined
  }

  async requireAtOrigin(op: Operation): Promise<void> {
    const { documents } = this.#tab
    const top = await documents.main(op)
    const awaitsFirstPage = top.address.url === 'about:blank' && documents.isNavigating
    if (!awaitsFirstPage) top.requirePinnedOrigin()
  }

  readonly #onResponse = (response: chrome.webRequest.OnResponseStartedDetails): void => {
    if (this.#tab.record.kind === 'file') {
      this.#files.onResponse(response)
      this.#saveSoon()
    } else if (!this.#tab.operation && ['script', 'stylesheet'].includes(response.type)) {
      // We cannot see a server's files, but code that arrives unasked is how a hot update shows.
      this.setChecked(false)
    }
  }

  #onRefused(url: string): void {
    const { operation, conversation, record } = this.#tab
    const text = `A preview stays on its origin, so ${quote(url, 200)} was not loaded. Use open for flows that leave the origin.`
    this.#refusal = { op: operation, text }
    conversation.tell({ kind: 'blocked', text, url: clip(url, LIMITS.urlChars), tabId: record.id })
  }

  async #turnCacheOff(sessionId: string | undefined): Promise<void> {
    const session = this.#tab.debugger
    await Promise.all([
      // Without the domain Chrome agrees to the next command and ignores it. No bodies need to be kept.
      session.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 }, sessionId),
      session.send('Network.setCacheDisabled', { cacheDisabled: true }, sessionId),
      // A service worker could answer with an old file. A dev server's is left alone, since it may be the app's backend.
      this.#tab.record.kind === 'file' && session.send('Network.setBypassServiceWorker', { bypass: true }, sessionId),
    ])
    if (!sessionId) this.assetCache = 'disabled'
  }

  #saveSoon(): void {
    this.#saveTimer ??= setTimeout(() => {
      this.#saveTimer = undefined
      this.#save()
    }, SAVE_DELAY_MS)
  }
}

/** For the host, which compares it with the disk. */
export function loadedFilesOf(tabs: { record: TabRecord }[]): Reply['loadedFiles'] {
  const entries = tabs.flatMap(({ record: { id, kind, preview } }) =>
    kind === 'file' && preview ? [[id, preview.files] as const] : [],
  )
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
