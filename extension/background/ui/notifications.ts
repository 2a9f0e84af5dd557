import type { Question } from '../../../protocol/panel-link.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Services } from '../context/tool-context.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { ShownStates } from './shown-states.ts'

type Asked = { conversation: Conversation; question: Question }

const MESSAGE_CHARS = 300

/** Chrome allows two buttons, so these are the first and the last choice. Any others are in the panel. */
function buttonsOf({ choices, needsReading }: Question): Question['choices'] {
  return needsReading ? [] : choices.filter((_choice, index) => index === 0 || index === choices.length - 1)
}

function create({ conversation, question }: Asked): void {
  void chrome.notifications.create(question.id, {
    type: 'basic',
    iconUrl: chrome.runtime.getURL('icons/icon-128.png'),
    title: question.title,
    message: conversation.redactor.clip(foldSpace(question.details?.lines.join(', ') ?? ''), MESSAGE_CHARS),
    contextMessage: conversation.info.label,
    buttons: buttonsOf(question).map(({ label }) => ({ title: label })),
    requireInteraction: true,
  })
}

/** Takes the user to the tab that needs them, or at least to the browser. */
async function goToAsker(registry: Registry, { conversation, question }: Asked): Promise<void> {
  const tab = registry.tabsOf(conversation).find(({ id }) => id === (question.tabId ?? id))
  const selected = tab && (await chrome.tabs.update(tab.chromeId, { active: true }))
  await chrome.windows.update(selected?.windowId ?? chrome.windows.WINDOW_ID_CURRENT, { focused: true })
}

/** Every open question has a notification, so that it is seen while the panel is closed. */
export function showNotifications({ registry, approvals, environment }: Services, states: ShownStates): void {
  const shown = new Map<string, Asked>()
  states.changed.listen(() => {
    const open = registry.conversations.flatMap((conversation) =>
      approvals.openIn(conversation).map((question) => ({ conversation, question })),
    )
    for (const id of shown.keys())
      if (!open.some(({ question }) => question.id === id) && shown.delete(id)) void chrome.notifications.clear(id)
    for (const asked of open) {
      if (!shown.has(asked.question.id)) create(asked)
      shown.set(asked.question.id, asked)
    }
  })
  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const asked = shown.get(id)
    const choice = asked && buttonsOf(asked.question)[index]
    if (choice) void approvals.answer(asked.conversation, id, choice.answer)
  })
  chrome.notifications.onClicked.addListener((id) => {
    const asked = shown.get(id)
    if (asked) void goToAsker(registry, asked)
  })
  // Questions end with the worker that asked them. In an isolated browser, other workers may have some open.
  if (environment.isIsolated) return
  void chrome.notifications.getAll().then((left) => {
    for (const id of Object.keys(left)) if (!shown.has(id)) void chrome.notifications.clear(id)
  })
}
