import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { ShownState, ShownStates } from './shown-states.ts'

/** Most urgent first. */
const SIGNS: { state: ShownState; mark: string; color: string; title: string }[] = [
  { state: 'waiting', mark: '!', color: '#c2410c', title: 'an agent needs you' },
  { state: 'working', mark: '●', color: '#2563eb', title: 'an agent is working' },
  { state: 'paused', mark: '‖', color: '#57534e', title: 'paused' },
]

/** The toolbar badge tells the user what goes on while the panel is closed. */
export function showBadge(registry: Registry, states: ShownStates): void {
  let shown: (typeof SIGNS)[number] | undefined | null = null
  states.changed.listen(() => {
    const present = registry.conversations.map((conversation) => states.of(conversation))
    const sign = SIGNS.find(({ state }) => present.includes(state))
    if (sign === shown) return
    shown = sign
    void chrome.action.setBadgeText({ text: sign?.mark ?? '' })
    void chrome.action.setTitle({ title: sign ? `tabreins: ${sign.title}` : 'tabreins' })
    if (sign) void chrome.action.setBadgeBackgroundColor({ color: sign.color })
  })
}

/** Each tab group's title has the same mark. A name that the user gives a group becomes its conversation's. */
export function showGroupTitles(registry: Registry, states: ShownStates): void {
  const shown = new WeakMap<Conversation, string>()
  states.changed.listen(() => {
    for (const conversation of registry.conversations) {
      const { groupId } = conversation.record
      const mark = SIGNS.find(({ state }) => state === states.of(conversation))?.mark
      const title = [mark, conversation.info.label].filter(Boolean).join(' ')
      if (groupId === undefined || shown.get(conversation) === `${groupId} ${title}`) continue
      shown.set(conversation, `${groupId} ${title}`)
      chrome.tabGroups.update(groupId, { title }).catch(() => {})
    }
  })
  chrome.tabGroups?.onUpdated.addListener(async ({ id, title = '' }) => {
    const conversation = registry.conversations.find(({ record }) => record.groupId === id)
    const label = SIGNS.reduce((text, { mark }) => (text.startsWith(`${mark} `) ? text.slice(2) : text), title).trim()
    if (!conversation || !label || label === conversation.info.label) return
    // The event may be the echo of an older title of ours.
    const now = await chrome.tabGroups.get(id).catch(() => undefined)
    if (now?.title !== title) return
    shown.set(conversation, `${id} ${title}`)
    conversation.updateInfo({ label })
  })
}
