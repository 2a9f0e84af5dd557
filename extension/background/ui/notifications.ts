import type { Question } from '../../../protocol/panel-link.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Services } from '../context/tool-context.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { OpenPanels } from './open-panels.ts'
import type { ShownStates } from './shown-states.ts'

type Asked = { conversation: Conversation; question: Question }

const MESSAGE_CHARS = 300

/** Chrome allows two buttons, so these are the first and the last choice. Any others are in the panel. */
function buttonsOf({ choices, needsReading }: Question): Question['choices'] {
  return needsReading ? [] : choices.filter((_choice, index) => index === 0 || index === choices.length - 1)
}

function create({ conversation, question }: Asked): void {
  const message = (question.needsReading ? question.explanation : undefined) ?? question.details?.lines.join(', ')
  void chrome.notifications.create(question.id, {
    type: 'basic',
    iconUrl: chrome.runtime.getURL('icons/icon-128.png'),
    title: question.title,
    message: conversation.redactor.clip(foldSpace(message ?? ''), MESSAGE_CHARS),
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
      if (!shown.has(asked.question.id)) create(asked)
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
    if (asked) void goToAsker(registry, asked)
  })
  // Those of the last worker lead nowhere, and come again with their questions. In an isolated browser, other workers may have some open.
  if (environment.isIsolated) return
  void chrome.notifications.getAll().then((left) => {
    for (const id of Object.keys(left)) if (!shown.has(id)) void chrome.notifications.clear(id)
  })
}
