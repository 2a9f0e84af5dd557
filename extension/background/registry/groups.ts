import type { Environment } from '../base/environment.ts'
import type { Conversation } from '../tabs/conversation.ts'

/** The conversation's tab group, if the browser has groups and this one still exists. */
async function groupOf({ record }: Conversation): Promise<chrome.tabGroups.TabGroup | undefined> {
  return record.groupId === undefined ? undefined : chrome.tabGroups.get(record.groupId).catch(() => undefined)
}

/** Whether it worked. It does not where the browser has no groups, or while the user is dragging a tab. */
export async function addToGroup(
  conversation: Conversation,
  { id: tabIds = chrome.tabs.TAB_ID_NONE, windowId }: chrome.tabs.Tab,
): Promise<boolean> {
  try {
    const group = await groupOf(conversation)
    const groupId = await chrome.tabs.group({
      tabIds,
      ...(group ? { groupId: group.id } : { createProperties: { windowId } }),
    })
    // Sent first: once the group is on record, its title gets the mark of a working agent.
    const look = { title: conversation.info.label, color: conversation.record.color }
    const named = group ? undefined : chrome.tabGroups.update(groupId, look)
    conversation.update({ groupId })
    await named
    return true
  } catch {
    return false
  }
}

/** A blank tab behind the user's: beside the group, else in the window last used, else in a new window. */
export async function createBackgroundTab(
  conversation: Conversation,
  { isIsolated }: Environment,
): Promise<chrome.tabs.Tab | undefined> {
  const url = 'about:blank'
  const lastUsed = (): Promise<chrome.windows.Window | undefined> =>
    chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined)
  const windowId = (await groupOf(conversation))?.windowId ?? (await lastUsed())?.id
  if (windowId !== undefined) return chrome.tabs.create({ url, windowId, active: false })
  // A window made here would lie outside the isolated context.
  if (isIsolated) return undefined
  return (await chrome.windows.create({ url, focused: false }))?.tabs?.[0]
}
