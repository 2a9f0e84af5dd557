import type { Environment } from '../base/environment.ts'
import type { ToldEvent } from './conversation.ts'
import { blockedDownload, type Openings } from './openings.ts'

type Item = chrome.downloads.DownloadItem

/** After this long an announcement lapses, lest it catch the user's own download of that address. */
const ANNOUNCED_MS = 30_000
const SAVED_ELSEWHERE = "A download finished on the browser's machine. To get the file here, use download."

/**
 * Blocks or reports the downloads that agents set off. A download carries no tab ID. The tab's debugger announces it
 * first, and the address ties the two together.
 */
export class Downloads {
  readonly #environment: Environment
  readonly #announced = new Set<{ url: string; source: Openings }>()
  readonly #running = new Map<number, Openings>()
  /** Kept up from events, because `downloads.search` finds nothing in an isolated context. */
  readonly #unfinished = new Map<number, Item>()
  #watchedTabs = 0

  constructor(environment: Environment) {
    this.#environment = environment
  }

  /** Returns the function that stops. The listeners exist only while a tab is owned, since they slow every download. */
  watch(source: Openings): () => void {
    source.downloadAnnounced.listen((url) => {
      const announcement = { url, source }
      this.#announced.add(announcement)
      setTimeout(() => this.#announced.delete(announcement), ANNOUNCED_MS)
    })
    const { onDeterminingFilename, onCreated, onChanged } = chrome.downloads
    if (this.#watchedTabs++ === 0) {
      onDeterminingFilename.addListener(this.#onNaming)
      onCreated.addListener(this.#onCreated)
      onChanged.addListener(this.#onChanged)
    }
    return () => {
      if (--this.#watchedTabs > 0) return
      this.#announced.clear()
      this.#unfinished.clear()
      onDeterminingFilename.removeListener(this.#onNaming)
      onCreated.removeListener(this.#onCreated)
      onChanged.removeListener(this.#onChanged)
    }
  }

  /** Cancelling here leaves no file. Any earlier, and it races with the download. */
  readonly #onNaming = (item: Item, proceed: () => void): true | undefined => {
    const source = this.#claim(item)
    if (!source) return undefined
    if (source.conversation.access.allows('downloads')) {
      this.#running.set(item.id, source)
      return undefined
    }
    void chrome.downloads.cancel(item.id).finally(() => {
      proceed()
      void chrome.downloads.erase({ id: item.id })
      this.#conclude(source, blockedDownload(item.finalUrl))
    })
    return true
  }

  readonly #onCreated = (item: Item): void => {
    this.#unfinished.set(item.id, item)
  }

  readonly #onChanged = ({ id, state, filename, finalUrl, error }: chrome.downloads.DownloadDelta): void => {
    const item = this.#unfinished.get(id)
    if (!item) return
    item.filename = filename?.current ?? item.filename
    item.finalUrl = finalUrl?.current ?? item.finalUrl
    if (!state || state.current === 'in_progress') return
    // In an isolated context the host names or refuses each download, so `#onNaming` never hears of it.
    const source = this.#running.get(id) ?? (this.#environment.isIsolated ? this.#claim(item) : undefined)
    this.#running.delete(id)
    this.#unfinished.delete(id)
    if (!source) return
    const url = item.finalUrl
    if (state.current === 'complete' && source.conversation.info.remote)
      this.#conclude(source, { kind: 'download', text: SAVED_ELSEWHERE, url })
    else if (state.current === 'complete')
      this.#conclude(source, { kind: 'download', text: 'A download finished.', url, path: item.filename })
    else if (!source.conversation.access.allows('downloads')) this.#conclude(source, blockedDownload(url))
    else this.#conclude(source, { kind: 'download', text: `A download failed: ${error?.current}.`, url })
  }

  /** The agent's tab that announced this download, if one did. */
  #claim(item: Item): Openings | undefined {
    const matching = [...this.#announced].filter(({ url }) => url === item.finalUrl || url === item.url)
    const announcement = matching.find(({ source }) => source.driver.isAgent)
    if (announcement) this.#announced.delete(announcement)
    return announcement?.source
  }

  #conclude(source: Openings, event: ToldEvent): void {
    source.conversation.tell(event)
    if (![...this.#running.values()].includes(source)) source.conclude('download')
  }
}
