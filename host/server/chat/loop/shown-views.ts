import { LIMITS } from '../../../../protocol/limits.ts'
import type { Page, Result } from '../../../../protocol/result.ts'
import { type Call, declarationOf } from '../../../../protocol/tools/index.ts'

/** What a result showed of a tab: a view, or changes to one. */
export type ShownView = {
  tabId: string
  url: string | undefined
  /** The part that was asked for, '' for the page as such, and undefined for changes. */
  part: string | undefined
  /** Nothing of that part was left out. */
  isComplete: boolean
  refs: string[]
}

function partAskedFor({ tool, args }: Call): string {
  const narrowing = declarationOf(tool).narrowing?.(args) ?? []
  return narrowing.some((value) => value !== undefined) ? JSON.stringify(narrowing) : ''
}

/** A view of the end of a long page has no `nextOffset`. Only its remark tells of what is above. */
function showsAll({ text, nextOffset, loading, frames }: Page): boolean {
  return nextOffset === undefined && !/^\s*\(more /m.test(text) && !loading && frames.every((frame) => frame.inspected)
}

export function shownViewOf(call: Call, { tabId, url, page, changes }: Result): ShownView | undefined {
  if (tabId === undefined) return undefined
  if (page)
    return {
      tabId,
      url,
      part: partAskedFor(call),
      isComplete: showsAll(page),
      refs: page.controls.map(({ ref }) => ref),
    }
  if (!changes) return undefined
  return { tabId, url, part: undefined, isComplete: false, refs: changes.match(/(?<=\[)e\d+/g) ?? [] }
}

/** Later changes build on all that was shown, so a view that left something out replaces only what it repeats. */
function replaces(newer: ShownView, older: ShownView): boolean {
  if (newer.part === undefined || newer.tabId !== older.tabId || newer.url !== older.url) return false
  if (newer.isComplete) return newer.part === '' || newer.part === older.part
  return newer.part === older.part && older.refs.length > 0 && older.refs.every((ref) => newer.refs.includes(ref))
}

/** Which of the `earlier` views, oldest first, the model no longer needs once it has `latest`. */
export function supersededBy(latest: ShownView, earlier: ShownView[]): ShownView[] {
  const ofTab = earlier.filter(({ tabId }) => tabId === latest.tabId)
  // An address that changes with no new view is the same document, whose refs still hold.
  const views = [...ofTab, latest].filter(({ part }) => part === '')
  const recent = [...new Set(views.map(({ url }) => url).reverse())].slice(0, LIMITS.modelPages)
  const oldestKept = ofTab.findIndex(({ url }) => recent.includes(url))
  const isLeftBehind = (older: ShownView, index: number): boolean =>
    recent.length === LIMITS.modelPages && index < oldestKept && !older.refs.some((ref) => latest.refs.includes(ref))
  return ofTab.filter((older, index) => replaces(latest, older) || isLeftBehind(older, index))
}
