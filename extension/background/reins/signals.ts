import type { ConversationView } from '../../../protocol/panel-link.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { conversations, registryChanged, save } from '../tabs/registry.ts'

// The toolbar badge and each group's title tell the user what goes on while the panel is closed.

type State = ConversationView['state']

/** Most urgent first. */
const SIGNS: { state: State; mark: string; color: string; title: string }[] = [
  { state: 'waiting', mark: '!', color: '#c2410c', title: 'an agent needs you' },
  { state: 'working', mark: '●', color: '#2563eb', title: 'an agent is working' },
  { state: 'paused', mark: '‖', color: '#57534e', title: 'paused' },
]
/** An agent's calls come in bursts, and a sign that went out between them would flicker. */
const LINGER_MS = 1_500

const shownTitles = new WeakMap<Conversation, string>()
const workedAt = new WeakMap<Conversation, number>()
let shownBadge: (typeof SIGNS)[number] | undefined | null = null
let timer: number | undefined

function apparentState(conversation: Conversation): State {
  if (conversation.state === 'working') workedAt.set(conversation, Number.POSITIVE_INFINITY)
  else workedAt.set(conversation, Math.min(workedAt.get(conversation) ?? 0, Date.now()))
  const lingers = conversation.state === 'idle' && Date.now() - (workedAt.get(conversation) ?? 0) < LINGER_MS
  return lingers ? 'working' : conversation.state
}

function showOnGroup(conversation: Conversation, state: State): void {
  const { groupId } = conversation.record
  const title = [SIGNS.find((sign) => sign.state === state)?.mark, conversation.info.label].filter(Boolean).join(' ')
  if (groupId === undefined || shownTitles.get(conversation) === `${groupId} ${title}`) return
  shownTitles.set(conversation, `${groupId} ${title}`)
  chrome.tabGroups.update(groupId, { title }).catch(() => {})
}

function show(): void {
  const states = [...conversations.values()].map((conversation) => {
    const state = apparentState(conversation)
    showOnGroup(conversation, state)
    return state
  })
  clearTimeout(timer)
  if (states.includes('working')) timer = setTimeout(show, LINGER_MS)
  const sign = SIGNS.find(({ state }) => states.includes(state))
  if (sign === shownBadge) return
  shownBadge = sign
  void chrome.action.setBadgeText({ text: sign?.mark ?? '' })
  void chrome.action.setTitle({ title: sign ? `tabreins: ${sign.title}` : 'tabreins' })
  if (sign) void chrome.action.setBadgeBackgroundColor({ color: sign.color })
}

/** A name that the user gives a group in the tab strip becomes the conversation's. */
function onGroupUpdated({ id, title = '' }: chrome.tabGroups.TabGroup): void {
  const conversation = [...conversations.values()].find(({ record }) => record.groupId === id)
  const label = SIGNS.reduce((text, { mark }) => (text.startsWith(`${mark} `) ? text.slice(2) : text), title).trim()
  if (!conversation || !label || label === conversation.info.label) return
  void chrome.tabGroups.get(id).then(
    (now) => {
      if (now.title !== title) return
      conversation.info.label = label
      shownTitles.set(conversation, `${id} ${title}`)
      save()
    },
    () => {},
  )
}

export function showSignals(): void {
  registryChanged.listen(show)
  chrome.tabGroups?.onUpdated.addListener(onGroupUpdated)
  show()
}
