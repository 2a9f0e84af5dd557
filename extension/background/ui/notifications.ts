import { answererOf, type EntryNotice } from '../../../protocol/chat.ts'
import type { Emitter } from '../../../protocol/emitter.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Question } from '../../../protocol/panel-link.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Services } from '../context/tool-context.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { OpenPanels } from './open-panels.ts'
import type { ShownStates } from './shown-states.ts'

type Asked = { conversation: Conversation; question: Question }

const MESSAGE_CHARS = 300
const ICON = 'icons/icon-128.png'
const TURN_ENDED = 'turn-ended '

/** Chrome allows two buttons, so these are the first and the last choice. Any others are in the panel. */
function buttonsOf({ choices, needsReading }: Question): Question['choices'] {
  return needsReading ? [] : choices.filter((_choice, index) => index === 0 || index === choices.length - 1)
}

function create({ conversation, question }: Asked, isMac: boolean): void {
  const message = (question.needsReading ? question.explanation : undefined) ?? question.details?.lines.join(', ')
  void chrome.notifications.create(question.id, {
    type: 'basic',
    iconUrl: chrome.runtime.getURL(ICON),
    title: question.title,
    message: conversation.redactor.clip(foldSpace(message ?? ''), MESSAGE_CHARS),
    contextMessage: conversation.info.label,
    buttons: buttonsOf(question).map(({ label }) => ({ title: label })),
    // On macOS a lasting one needs a permission of its own, and without that is not shown at all.
    requireInteraction: !isMac,
  })
}

/** Takes the user to the tab that needs them, or at least to the browser. */
async function goToTab(registry: Registry, conversation: Conversation, tabId?: string): Promise<void> {
  const tab = registry.tabsOf(conversation).find(({ id }) => id === (tabId ?? id))
  const selected = tab && (await chrome.tabs.update(tab.chromeId, { active: true }))
  await chrome.windows.update(selected?.windowId ?? chrome.windows.WINDOW_ID_CURRENT, { focused: true })
}

/** Every open question has a notification, unless a panel is in sight. There it would cover the question's own card. */
export function showNotifications(services: Services, states: ShownStates, panels: OpenPanels): void {
  const { registry, approvals, environment } = services
  const shown = new Map<string, Asked>()
  const update = (): void => {
    const open = (panels.isAnyInSight ? [] : registry.conversations).flatMap((conversation) =>
      approvals.openIn(conversation).map((question) => ({ conversation, question })),
    )
    for (const id of shown.keys())
      if (!open.some(({ question }) => question.id === id) && shown.delete(id)) void chrome.notifications.clear(id)
    for (const asked of open) {
      if (!shown.has(asked.question.id)) create(asked, environment.isMac)
      shown.set(asked.question.id, asked)
    }
  }
  states.changed.listen(update)
  panels.changed.listen(update)
  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const asked = shown.get(id)
    const choice = asked && buttonsOf(asked.question)[index]
    if (choice) void approvals.answer(asked.conversation, id, choice.answer)
  })
  chrome.notifications.onClicked.addListener((id) => {
    const asked = shown.get(id)
    if (asked) void goToTab(registry, asked.conversation, asked.question.tabId)
  })
  // Those of the last worker lead nowhere, and come again with their questions. In an isolated browser, other workers may have some open.
  if (environment.isIsolated) return
  void chrome.notifications.getAll().then((left) => {
    for (const id of Object.keys(left)) if (!shown.has(id)) void chrome.notifications.clear(id)
  })
}

/** Tells a user who has turned to something else that the answer is there. It holds none of the answer's words. */
export function notifyOfLongTurns(registry: Registry, chatEntries: Emitter<EntryNotice>, panels: OpenPanels): void {
  const began = new WeakMap<Conversation, number>()
  chatEntries.listen(({ conversationId, entry: { at, body } }) => {
    const conversation = registry.conversation(conversationId)
    if (!conversation) return
    if (answererOf(body)) began.set(conversation, at)
    const end = body.kind === 'notice' ? body.end : undefined
    const wasLong = Date.now() - (began.get(conversation) ?? at) >= LIMITS.longTurnMs
    if (!end || end.outcome === 'stopped' || !wasLong || panels.isAnyInSight) return
    const id = TURN_ENDED + conversationId
    // Chrome would update the one of the turn before without showing it again.
    void chrome.notifications.clear(id)
    void chrome.notifications.create(id, {
      type: 'basic',
      iconUrl: chrome.runtime.getURL(ICON),
      title: end.outcome === 'finished' ? 'The agent has answered' : 'The agent could not finish',
      message: conversation.info.label,
    })
  })
  chrome.notifications.onClicked.addListener((id) => {
    const conversation = id.startsWith(TURN_ENDED) && registry.conversation(id.slice(TURN_ENDED.length))
    if (!conversation) return
    void chrome.notifications.clear(id)
    void goToTab(registry, conversation, conversation.record.thisPage)
  })
}
