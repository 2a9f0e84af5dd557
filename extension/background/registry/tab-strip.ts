import type { Place } from '../storage/records.ts'

/** Chrome's ID of the split view that a tab is in, if it is in one. */
export function splitOf({ splitViewId = -1 }: chrome.tabs.Tab): number | undefined {
  return splitViewId < 0 ? undefined : splitViewId
}

/** No event tells of a drag. But Chrome refuses every edit during one, even an edit that changes nothing. */
export function isUserDragging(groupId: number): Promise<boolean> {
  return chrome.tabGroups.update(groupId, {}).then(
    () => false,
    () => true,
  )
}

/** `groupId` is given only for a group of the user's own. */
export async function placeOf({ windowId, index, pinned }: chrome.tabs.Tab, groupId?: number): Promise<Place> {
  const group = groupId === undefined || groupId < 0 ? undefined : await chrome.tabGroups.get(groupId)
  return { windowId, index, pinned, group: group && { id: group.id, title: group.title, color: group.color } }
}

async function regroup(tabIds: number, { id, title, color }: NonNullable<Place['group']>): Promise<void> {
  try {
    await chrome.tabs.group({ tabIds, groupId: id })
  } catch {
    // The group went when its last tab left it.
    const { windowId } = await chrome.tabs.get(tabIds)
    await chrome.tabGroups.update(await chrome.tabs.group({ tabIds, createProperties: { windowId } }), { title, color })
  }
}

/** Takes a tab out of the agent's group, and puts it where and as it was before it was shared. */
export async function putBack(chromeId: number, place: Place | undefined): Promise<void> {
  // Its window may have been closed since.
  if (place) await chrome.tabs.move(chromeId, { windowId: place.windowId, index: place.index }).catch(() => {})
  // After the move, which joins whatever group lies at that index now.
  await chrome.tabs.ungroup(chromeId)
  if (place?.pinned) await chrome.tabs.update(chromeId, { pinned: true })
  else if (place?.group) await regroup(chromeId, place.group)
}
