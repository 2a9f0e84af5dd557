import { z } from 'zod'
import { CHAT_METHODS, chatEntryNotice, userMessageSchema } from './chat.ts'
import { FLOW_METHODS, flowOutcomeSchema, flowPlaceSchema, inputValuesSchema } from './flows/panel.ts'
import { JOURNAL_METHODS, stepDetailsMethod } from './journal.ts'
import { errorSchema, tabInfoSchema } from './result.ts'
import { editableSettingsSchema, settingChangeSchema } from './settings.ts'
import { SECRET_METHODS } from './stored-secrets.ts'
import { messageText, ownText } from './text-kinds.ts'
import { stepNotice } from './timeline.ts'

export const PANEL_PORT: string = 'panel'
export const PANEL_PAGE: string = 'sidepanel/index.html'
export const PAUSE_COMMAND: string = 'pause-all'

/** Text that the user has sent from a page's context menu waits under this key of the session storage for a panel. */
export const QUOTE_KEY: string = 'quote'
export const quoteSchema = z.object({ version: z.literal(1), chromeId: z.number(), url: z.string(), text: z.string() })
export type Quote = z.infer<typeof quoteSchema>

export const GROUP_COLORS = ['blue', 'green', 'purple', 'orange', 'cyan', 'pink', 'yellow', 'red'] as const

/** What is wrong on the host's side although it is connected, each in a message for the user. */
export const problemsSchema = z.object({ settings: z.string().optional(), journal: z.string().optional() })
export type Problems = z.infer<typeof problemsSchema>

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
  problems: problemsSchema.optional(),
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
  /** The page as it looks now: a small JPEG, as a data URL. */
  picture: ownText().optional(),
  /** A box that goes with the answer, and is ticked at first. */
  option: messageText().optional(),
  /** The tab in which the user is needed. */
  tabId: ownText().optional(),
  choices: z.array(z.object({ answer: ownText(), label: messageText(), hint: ownText().optional() })),
  /** It must be read whole, as when the wording is an agent's. So no choice is suggested, and the notification offers none. */
  needsReading: z.boolean().optional(),
})
export type Question = z.infer<typeof questionSchema>

/** What the user has decided for one conversation alone. `site` is absent for popups and downloads. */
export const grantSchema = z.object({
  kind: z.enum(['site', 'look', 'denied', 'confirm', 'upload', 'download', 'popups', 'downloads']),
  site: z.string().optional(),
  /** It came with a tab that the user handed over, and goes with the last such tab. */
  isShared: z.boolean().optional(),
})
export type Grant = z.infer<typeof grantSchema>

const conversationViewSchema = z.object({
  id: z.string(),
  label: z.string(),
  color: z.enum(GROUP_COLORS),
  state: z.enum(['idle', 'working', 'waiting', 'stopped', 'paused', 'ended']),
  /** It has ended, and its agent is still there to be let in again. */
  canStartAgain: z.boolean().optional(),
  /** Made in the panel, and not by an outside client. */
  fromPanel: z.boolean(),
  /** An agent is answering a message. */
  isInTurn: z.boolean().optional(),
  /** What the user does in its tabs is being recorded. */
  isRecording: z.boolean().optional(),
  /** The agent that has last answered in this chat. */
  agentId: z.string().optional(),
  project: z.string().optional(),
  /** The name of the other machine that its agent is on. */
  remote: z.string().optional(),
  tabs: z.array(
    tabInfoSchema.extend({
      chromeId: z.number(),
      isLoading: z.boolean(),
      /** Why the settings keep the agent from this tab's site. */
      blockedBy: z.string().optional(),
      isLookOnly: z.boolean().optional(),
      /** What the agent emulates in it, and the requests that it answers in the server's place. */
      overrides: z.array(z.string()).optional(),
    }),
  ),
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
  step: stepNotice,
  chatEntry: chatEntryNotice,
  /** The settings have changed, whoever changed them. */
  settingsChanged: { params: z.null() },
}

/** What the panel asks of the host. The worker passes each on as it is, so a new one needs no code there. */
export const FORWARDED_METHODS = {
  ...CHAT_METHODS,
  ...JOURNAL_METHODS,
  ...SECRET_METHODS,
  ...FLOW_METHODS,
  readSettings: { params: z.null(), result: settingsViewSchema },
  writeSetting: { params: settingChangeSchema, result: settingsViewSchema },
}

/** What the panel asks of the service worker. A refusal is a ToolError whose message is meant for the user. */
export const WORKER_METHODS = {
  reconnect: { params: z.null() },
  /** Whether the user can see this panel now, so that a notification would only cover it. */
  inSight: { params: z.boolean() },

  newConversation: { params: z.null(), result: conversation },
  rename: { params: conversation.extend({ label: z.string() }), result: done },
  /** `dismiss` forgets a conversation that has ended. */
  steer: {
    params: conversation.extend({ action: z.enum(['stop', 'pause', 'resume', 'end', 'startAgain', 'dismiss']) }),
    result: done,
  },
  /** `isTicked` is the state of the question's `option`. */
  answer: {
    params: conversation.extend({ questionId: z.string(), answer: z.string(), isTicked: z.boolean().optional() }),
    result: done,
  },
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

  /** The journal's details, with the picture if the worker still has it. */
  stepDetails: stepDetailsMethod,
  /** Lists a conversation from the journal among the ended ones, unless it is listed already. */
  showRecord: { params: conversation.extend({ label: z.string(), project: z.string().optional() }), result: done },

  ...FORWARDED_METHODS,
  /** What a message would take along from this tab. With `blockedBy` it takes nothing, for that reason. */
  previewPage: {
    params: z.object({ chromeId: z.number(), conversationId: z.string().optional() }),
    result: z.object({ blockedBy: z.string().optional(), selection: z.string().optional() }),
  },
  /** Shares the tab `chromeId` as "this page", if it is a web page that agents may see, and then starts a turn. */
  send: {
    params: conversation.extend({
      ...userMessageSchema.omit({ page: true }).shape,
      agentId: z.string(),
      chromeId: z.number().optional(),
    }),
    result: done,
  },
  /** The last message again, with the page that it was sent with. */
  retry: { params: conversation.extend({ agentId: z.string() }), result: done },
  /** Makes a stored transcript a live conversation again, under the same ID. */
  reopen: { params: conversation, result: done },
  /** `path` as the user typed it. */
  pickProject: { params: conversation.extend({ path: z.string() }), result: done },

  /** Starts or stops recording what the user does in the conversation's tabs. */
  record: { params: conversation.extend({ isOn: z.boolean() }), result: done },
  /** Answers when the flow has ended. */
  runFlow: {
    params: conversation.extend({ flow: flowPlaceSchema, inputs: inputValuesSchema }),
    result: flowOutcomeSchema,
  },

  /** `name` as the user typed it. */
  renameBrowser: { params: z.object({ name: z.string() }), result: done },
}
