import type { LoadedFiles } from '../../../protocol/result.ts'
import type { PreviewRecord } from '../storage/records.ts'

/** More than Chrome keeps in its back-forward cache, from which a document returns with the files that it had. */
const REMEMBERED_DOCUMENTS = 12
/** Bounds the record of a page that asks for ever new names. */
const MOST_FILES = 5_000

/** Keeps in the record which version of each file the tab's present document and its frames were given. */
export class LoadedFileLog {
  readonly #record: PreviewRecord
  readonly #byDocument = new Map<string, LoadedFiles>()
  /** The answer to a navigation comes before there is a document. */
  #arriving: LoadedFiles = {}
  /** Unknown while the document is one that an earlier worker saw load. */
  #presentId: string | undefined

  constructor(record: PreviewRecord) {
    this.#record = record
  }

  onResponse({ url, type, frameId, documentId, responseHeaders }: chrome.webRequest.OnResponseStartedDetails): void {
    const version = responseHeaders?.find(({ name }) => name.toLowerCase() === 'etag')?.value
    if (version === undefined) return
    const { pathname } = new URL(url)
    if (type === 'main_frame') {
      this.#arriving = { [pathname]: version }
      return
    }
    const files = frameId === 0 && documentId && this.#presentId ? this.#filesOf(documentId) : this.#record.files
    // The first version counts: what it did to the page is not undone by fetching the file again.
    if (Object.keys(files).length < MOST_FILES) files[pathname] ??= version
  }

  onDocument(documentId: string): void {
    this.#presentId = documentId
    this.#record.files = Object.assign(this.#filesOf(documentId), this.#arriving)
    this.#arriving = {}
  }

  #filesOf(documentId: string): LoadedFiles {
    const files = this.#byDocument.get(documentId) ?? {}
    this.#byDocument.delete(documentId)
    this.#byDocument.set(documentId, files)
    for (const old of [...this.#byDocument.keys()].slice(0, -REMEMBERED_DOCUMENTS)) this.#byDocument.delete(old)
    return files
  }
}
