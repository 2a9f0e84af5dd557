import { z } from 'zod'
import { CHAT_METHODS, chatEntryNotice } from './chat.ts'
import { errorSchema, tabInfoSchema } from './result.ts'
import { editableSettingsSchema, settingChangeSchema } from './settings.ts'
import { messageText, ownText } from './text-kinds.ts'
import { stepDetailsSchema, stepSchema } from './timeline.ts'

export const PANEL_PORT: string = 'panel'
export const PANEL_PAGE: string = 'sidepanel/index.html'
export const PAUSE_COMMAND: string = 'pause-all'

export const GROUP_COLORS = ['blue', 'green', 'purple', 'orange', 'cyan', 'pink', 'yellow', 'red'] as const

export const connectionSchema = z.object({
  state: z.enum(['connecting', 'connected', 'missing', 'lost']),
  /** Why there is no host, and what to do. */
  detail: z.string().optional(),
  /** The command that helps. */
  command: z.string().optional(),
  /** What `--browser` calls this profile. */
  browserName: z.string().optional(),
  /** What to give each known client so that it starts our MCP server. */
  clientLines: z.array(z.object({ client: z.string(), line: z.string() })).optional(),
})
export type Connection = z.infer<typeof connectionSchema>

/** What an agent waits for the user to decide. It holds its own wording, so every kind is shown by the same code. */
export const questionSchema = z.object({
  id: ownText(),
  icon: z.enum(['shield', 'file', 'person']),
  title: messageText(),
  explanation: messageText().optional(),
  /** What exactly is to be allowed or done, in words that are not ours. */
  details: z.object({ look: z.enum(['address', 'list', 'quotation', 'code']), lines: z.array(z.string()) }).optional(),
  /** The tab in which the user is needed. */
  tabId: ownText().optional(),
  choices: z.array(z.object({ answer: ownText(), label: messageText(), hint: ownText().optional() })),
  /** The wording is an agent's and must be read whole. So no choice is suggested, and the notification offers none. */
  needsReading: z.boolean().optional(),
})
export type Question = z.infer<typeof questionSchema>

/** What the user has decided for one conversation alone. `site` is absent for popups and downloads. */
export const grantSchema = z.object({
  kind: z.enum(['site', 'denied', 'upload', 'popups', 'downloads']),
  site: z.string().optional(),
})
export type Grant = z.infer<typeof grantSchema>

const conversationViewSchema = z.object({
  id: z.string(),
  label: z.string(),
  color: z.enum(GROUP_COLORS),
  state: z.enum(['idle', 'working', 'waiting', 'paused', 'ended']),
  /** Made in the panel, and not by an outside client. */
  fromPanel: z.boolean(),
  /** An agent is answering a message. */
  isInTurn: z.boolean().optional(),
  project: z.string().optional(),
  tabs: z.array(tabInfoSchema.extend({ chromeId: z.number(), isLoading: z.boolean() })),
  questions: z.array(questionSchema),
  grants: z.array(grantSchema),
})
export type ConversationView = z.infer<typeof conversationViewSchema>

/** Conversations come oldest first. */
const panelStateSchema = z.object({
  connection: connectionSchema,
  conversations: z.array(conversationViewSchema),
})
export type PanelState = z.infer<typeof panelStateSchema>

const conversation = z.object({ conversationId: z.string() })
const tab = conversation.extend({ tabId: z.string() })
const done = z.null()

const settingsViewSchema = z.object({
  file: z.string(),
  settings: editableSettingsSchema,
  /** Set while the file is broken. `settings` are then the last good ones. */
  problem: errorSchema.optional(),
})
export type SettingsView = z.infer<typeof settingsViewSchema>

/** What the service worker tells the panel. */
export const PANEL_METHODS = {
  /** On connecting, and after every change. */
  state: { params: panelStateSchema },
  /** A step that has begun or ended. It replaces the one with its ID. */
  step: { params: conversation.extend({ step: stepSchema }) },
  chatEntry: chatEntryNotice,
  /** The settings have changed, whoever changed them. */
  settingsChanged: { params: z.null() },
}

/** What the panel asks of the host. The worker passes each on as it is, so a new one needs no code there. */
export const FORWARDED_METHODS = {
  ...CHAT_METHODS,
  readSettings: { params: z.null(), result: settingsViewSchema },
  writeSetting: { params: settingChangeSchema, result: settingsViewSchema },
}

/** What the panel asks of the service worker. A refusal is a ToolError whose message is meant for the user. */
export const WORKER_METHODS = {
  reconnect: { params: z.null() },

  newConversation: { params: z.null(), result: conversation },
  rename: { params: conversation.extend({ label: z.string() }), result: done },
  /** `dismiss` forgets a conversation that has ended. */
  steer: {
    params: conversation.extend({ action: z.enum(['stop', 'pause', 'resume', 'end', 'dismiss']) }),
    result: done,
  },
  answer: { params: conversation.extend({ questionId: z.string(), answer: z.string() }), result: done },
  grant: { params: conversation.extend({ kind: z.enum(['popups', 'downloads']) }), result: done },
  revoke: { params: conversation.extend({ grant: grantSchema }), result: done },

  /** Hands a tab over, and makes it the conversation's `thisPage`. */
  share: { params: conversation.extend({ chromeId: z.number() }), result: z.object({ tabId: z.string() }) },
  /** A blank tab, selected. */
  newTab: { params: conversation, result: z.object({ tabId: z.string() }) },
  useTab: {
    params: tab.extend({ action: z.enum(['select', 'close', 'back', 'forward', 'reload', 'takeBack']) }),
    result: done,
  },
  /** `address` as the user typed it. */
  goTo: { params: tab.extend({ address: z.string() }), result: done },

  /** Oldest first. */
  steps: { params: conversation, result: z.array(stepSchema) },
  /** Null once the details have made room for newer ones. */
  stepDetails: { params: conversation.extend({ stepId: z.number() }), result: stepDetailsSchema.nullable() },

  ...FORWARDED_METHODS,
  /** Shares the tab `chromeId` as "this page", if it is a web page, and then starts a turn. */
  send: {
    params: conversation.extend({ agentId: z.string(), text: z.string(), chromeId: z.number().optional() }),
    result: done,
  },
  /** The last message again, with the page that it was sent with. */
  retry: { params: conversation.extend({ agentId: z.string() }), result: done },
  /** Makes a stored transcript a live conversation again, under the same ID. */
  reopen: { params: conversation, result: done },
  /** Once for a conversation. `path` as the user typed it. */
  pickProject: { params: conversation.extend({ path: z.string() }), result: done },

  /** `name` as the user typed it. */
  renameBrowser: { params: z.object({ name: z.string() }), result: done },
}
