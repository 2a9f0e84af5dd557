import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { IS_ISOLATED } from '../isolation.ts'
import { allows } from '../policy.ts'
import type { Pulse } from '../pulse.ts'
import type { Conversation, ToldEvent } from '../tabs/conversation.ts'
import type { DebuggerSession } from './debugger.ts'

export type Source = {
  chromeId: number
  operation: unknown
  handToUser(): void
  debugger: DebuggerSession
  driver: 'agent' | 'user'
  expected: Set<'popup' | 'download'>
  changed: Pulse
  downloadedAt: number
  conversation: Conversation
}

/** After this long an announcement lapses, lest it catch the user's own download of that address. */
const ANNOUNCED_MS = 30_000

// A download carries no tab ID. The tab's debugger announces it first, and the address ties the two together.
const announced = new Set<{ url: string; source: Source }>()
const running = new Map<number, Source>()
/** Kept up from events, because `downloads.search` finds nothing in an isolated context. */
const unfinished = new Map<number, chrome.downloads.DownloadItem>()
let watchedTabs = 0

export function blockedDownload(url: string): ToldEvent {
  const text =
    'A download was blocked. The user can allow downloads in the side panel, or with: tabreins config set downloads allow'
  return { kind: 'download', blocked: 'downloads', text, url: clip(url, LIMITS.urlChars) }
}

export function announceDownload(source: Source, url: string): void {
  const announcement = { url, source }
  announced.add(announcement)
  setTimeout(() => announced.delete(announcement), ANNOUNCED_MS)
}

function conclude(source: Source, event: ToldEvent): void {
  source.conversation.tell(event)
  if (![...running.values()].includes(source)) source.expected.delete('download')
  source.changed.beat()
}

/** The agent's tab that announced this download, if one did. */
function claim(item: chrome.downloads.DownloadItem): Source | undefined {
  const matching = [...announced].filter(({ url }) => url === item.finalUrl || url === item.url)
  const announcement = matching.find(({ source }) => source.driver === 'agent')
  if (announcement) announced.delete(announcement)
  return announcement?.source
}

/** Cancelling here leaves no file. Any earlier, and it races with the download. */
function onNaming(item: chrome.downloads.DownloadItem, proceed: () => void): true | undefined {
  const source = claim(item)
  if (!source) return undefined
  if (allows(source.conversation, 'downloads')) {
    running.set(item.id, source)
    return undefined
  }
  void chrome.downloads.cancel(item.id).finally(() => {
    proceed()
    void chrome.downloads.erase({ id: item.id })
    conclude(source, blockedDownload(item.finalUrl))
  })
  return true
}

function onCreated(item: chrome.downloads.DownloadItem): void {
  unfinished.set(item.id, item)
}

function onChanged({ id, state, filename, finalUrl, error }: chrome.downloads.DownloadDelta): void {
  const item = unfinished.get(id)
  if (!item) return
  item.filename = filename?.current ?? item.filename
  item.finalUrl = finalUrl?.current ?? item.finalUrl
  if (!state || state.current === 'in_progress') return
  // In an isolated context the host names or refuses each download, so `onNaming` never hears of it.
  const source = running.get(id) ?? (IS_ISOLATED ? claim(item) : undefined)
  running.delete(id)
  unfinished.delete(id)
  if (!source) return
  const url = clip(item.finalUrl, LIMITS.urlChars)
  if (state.current === 'complete')
    conclude(source, { kind: 'download', text: 'A download finished.', url, path: item.filename })
  else if (!allows(source.conversation, 'downloads')) conclude(source, blockedDownload(url))
  else conclude(source, { kind: 'download', text: `A download failed: ${error?.current}.`, url })
}

/** Returns the function that stops. The listeners exist only while a tab is owned, since they slow every download. */
export function watchDownloads(source: Source): () => void {
  source.debugger.on('Page.downloadWillBegin', ({ url }) => {
    if (source.driver !== 'agent') return
    announceDownload(source, url)
    source.expected.add('download')
    source.downloadedAt = Date.now()
    source.changed.beat()
  })
  // The address bar and bookmarks send the page no input. Their requests are those that no site started.
  let lastRequest = ''
  const onRequest = ({ requestId, initiator = '' }: { requestId: string; initiator?: string }): undefined => {
    const isRedirect = requestId === lastRequest
    lastRequest = requestId
    if (!isRedirect && !source.operation && !/^(http|null)/.test(initiator)) source.handToUser()
  }
  chrome.webRequest.onBeforeRequest.addListener(onRequest, {
    urls: ['<all_urls>'],
    tabId: source.chromeId,
    types: ['main_frame'],
  })
  if (watchedTabs++ === 0) {
    chrome.downloads.onDeterminingFilename.addListener(onNaming)
    chrome.downloads.onCreated.addListener(onCreated)
    chrome.downloads.onChanged.addListener(onChanged)
  }
  return () => {
    chrome.webRequest.onBeforeRequest.removeListener(onRequest)
    if (--watchedTabs > 0) return
    announced.clear()
    chrome.downloads.onDeterminingFilename.removeListener(onNaming)
    unfinished.clear()
    chrome.downloads.onCreated.removeListener(onCreated)
    chrome.downloads.onChanged.removeListener(onChanged)
  }
}
