import type { Answer, Question } from '../../../protocol/panel-link.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { IS_ISOLATED } from '../isolation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { conversations, registryChanged, tabsOf } from '../tabs/registry.ts'

// Every open question has a notification, so that it is seen while the panel is closed.

type Shown = { conversation: Conversation; question: Question }

/** Chrome allows two buttons. The other answers are in the panel. */
const BUTTONS: Record<Question['kind'], { title: string; answer: Answer }[]> = {
  site: [
    { title: 'This conversation', answer: 'conversation' },
    { title: 'Deny', answer: 'deny' },
  ],
  upload: [
    { title: 'Allow', answer: 'conversation' },
    { title: 'Deny', answer: 'deny' },
  ],
  help: [
    { title: 'Done', answer: 'done' },
    { title: 'Decline', answer: 'declined' },
  ],
}
const MESSAGE_CHARS = 300

const shown = new Map<string, Shown>()

function wordsFor(question: Question): { title: string; message: string } {
  if (question.kind === 'help') return { title: 'An agent needs your help', message: question.message }
  if (question.kind === 'site') return { title: `Let an agent use ${question.site}?`, message: question.url }
  const count = question.files.length === 1 ? 'a file' : `${question.files.length} files`
  return { title: `Upload ${count} to ${question.site}?`, message: question.files.join(', ') }
}

function create(id: string, { conversation, question }: Shown): void {
  const { title, message } = wordsFor(question)
  void chrome.notifications.create(id, {
    type: 'basic',
    iconUrl: chrome.runtime.getURL('icons/icon-128.png'),
    title,
    message: clip(foldSpace(message), MESSAGE_CHARS),
    contextMessage: conversation.info.label,
    buttons: BUTTONS[question.kind].map(({ title }) => ({ title })),
    requireInteraction: true,
  })
}

function show(): void {
  const open = new Map<string, Shown>()
  for (const conversation of conversations.values()) {
    for (const { question } of conversation.questions.values())
      open.set(`${conversation.info.id} ${question.id}`, { conversation, question })
  }
  for (const id of shown.keys()) if (!open.has(id) && shown.delete(id)) void chrome.notifications.clear(id)
  for (const [id, asked] of open) {
    if (!shown.has(id)) create(id, asked)
    shown.set(id, asked)
  }
}

function onButton(id: string, index: number): void {
  const asked = shown.get(id)
  const answer = asked && BUTTONS[asked.question.kind][index]?.answer
  if (answer) void asked.conversation.questions.get(asked.question.id)?.settle(answer)
}

/** Takes the user to the tab that needs them, or at least to the browser. */
async function onClick(id: string): Promise<void> {
  const asked = shown.get(id)
  if (!asked) return
  const { conversation, question } = asked
  const tab = tabsOf(conversation).find((own) => question.kind !== 'help' || own.id === question.tabId)
  const selected = tab && (await chrome.tabs.update(tab.chromeId, { active: true }))
  await chrome.windows.update(selected?.windowId ?? chrome.windows.WINDOW_ID_CURRENT, { focused: true })
}

export function showNotifications(): void {
  registryChanged.listen(show)
  chrome.notifications.onButtonClicked.addListener(onButton)
  chrome.notifications.onClicked.addListener(onClick)
  if (IS_ISOLATED) return
  // Questions end with the worker that asked them.
  void chrome.notifications.getAll().then((left) => {
    for (const id of Object.keys(left)) if (!shown.has(id)) void chrome.notifications.clear(id)
  })
}
