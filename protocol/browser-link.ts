import { z } from 'zod'
import { CHAT_METHODS, chatEntryNotice, userMessageSchema } from './chat.ts'
import { flowOutcomeSchema, flowPlaceSchema, inputValuesSchema } from './flows/panel.ts'
import { recordedStepSchema } from './flows/recording.ts'
import { flowStepSchema } from './flows/step.ts'
import { stepDetailsMethod } from './journal.ts'
import { connectionSchema, FORWARDED_METHODS, problemsSchema } from './panel-link.ts'
import { errorSchema, loadedFilesSchema, replySchema, secretSchema } from './result.ts'
import { RUN_FILE_METHODS } from './run-files.ts'
import { policySchema } from './settings.ts'
import { stepEventSchema, stepNotice } from './timeline.ts'
import { gatherPrepared, versionsSchema } from './versions.ts'

/** Fixed when a conversation starts. The extension keeps it, so that a conversation outlives the host. */
/** What a client on another machine says of itself. Its `project` is no path on this one. */
export const remoteSchema = z.object({ machine: z.string().max(200), project: z.string().max(4_096).optional() })
export type Remote = z.infer<typeof remoteSchema>

export const conversationInfoSchema = z.object({
  id: z.string(),
  /** Given with --conversation. A named conversation outlives its clients. */
  name: z.string().optional(),
  /** What the user sees on the tab group. */
  label: z.string(),
  project: z.string().optional(),
  remote: remoteSchema.optional(),
  /** Made in the side panel. It has no client, and lasts until the user ends it. */
  fromPanel: z.boolean().optional(),
  /** The agent that has last answered in this chat. */
  agentId: z.string().optional(),
  /** Added by the extension at the first `open_file`, so that the next host can serve the same origin. */
  previewOrigin: z.string().optional(),
})
export type ConversationInfo = z.infer<typeof conversationInfoSchema>

const runSchema = z.object({
  runId: z.number(),
  conversation: conversationInfoSchema,
  tool: z.string(),
  args: z.unknown(),
  /** When the host will answer by itself, in epoch milliseconds. The extension stops just before. */
  deadline: z.number(),
  /** How far waiting for the user may move the deadline. */
  lastDeadline: z.number().optional(),
  /** What the host has worked out for this tool's handler. `preparedFor` checks it against the declaration. */
  prepared: z.unknown().optional(),
  /** For the compatible preset: an action without `observe` returns `page`, with selectors, and never `changes`. */
  alwaysPage: z.boolean().optional(),
  /** Set if the call is a step of a flow. */
  flowStep: flowStepSchema.optional(),
  /** The call's record in the journal. */
  stepId: z.number().optional(),
  /** The host asks for its own sake, so this is no step on the timeline. */
  isHostsOwn: z.boolean().optional(),
})
export type Run = z.infer<typeof runSchema>

/** How far a run has got, so that the host can tell the truth even if the extension never answers. */
export const progressSchema = z.object({
  dispatched: z.boolean().optional(),
  completed: z.number().optional(),
  requested: z.number().optional(),
  /** Waiting for the user has moved the deadline to here. */
  deadline: z.number().optional(),
  /** A slow page now takes input that has waited this long. */
  patienceMs: z.number().optional(),
})
export type Progress = z.infer<typeof progressSchema>

/** What a worker in an isolated context needs to know. */
const contextSchema = z.object({
  username: z.string(),
  password: z.string(),
  /** Lies past every ref of the conversation's earlier contexts. */
  firstRef: z.number(),
  /** What the conversation's earlier contexts knew. */
  secrets: z.array(secretSchema).optional(),
})
export type IsolatedContext = z.infer<typeof contextSchema>

/** What the extension does for the host. */
export const EXTENSION_METHODS = {
  /** Answers with a result for every expected failure, cancellation included, once all keys and buttons are up. */
  run: { params: z.preprocess(gatherPrepared, runSchema), result: replySchema },
  end: { params: z.object({ conversationId: z.string() }), result: z.null() },
  /** A client has joined this conversation, and has yet to call. */
  introduce: { params: z.object({ conversation: conversationInfoSchema }) },
  ping: { params: z.null(), result: versionsSchema },
  /** Sent only while the extension watches steps. */
  step: stepNotice,
  /** Sent whenever they change. */
  problems: { params: problemsSchema },
  chatEntry: chatEntryNotice,
  turn: { params: z.object({ conversationId: z.string(), state: z.enum(['idle', 'working', 'waiting']) }) },
  /** Sent whenever the settings change. */
  policy: { params: policySchema },
}

const inChat = z.object({ conversation: conversationInfoSchema })

/** The part of the host's work that only the user's own profile has. */
export const HOST_CHAT_METHODS = {
  ...CHAT_METHODS,
  /** Without `message` it is a retry. `tabIds` are the conversation's tabs as of now. */
  startTurn: {
    params: inChat.extend({
      agentId: z.string(),
      message: userMessageSchema.optional(),
      tabIds: z.array(z.string()),
    }),
    result: z.null(),
  },
  /** Gives the real path. An empty one stands for no project. */
  pickProject: { params: inChat.extend({ path: z.string() }), result: z.string() },
  /** What a stored conversation is called, and the project and the agent that it had. */
  describeTranscript: {
    params: z.object({ conversationId: z.string() }),
    result: z.object({ title: z.string(), project: z.string().optional(), agentId: z.string().optional() }),
  },
}

/** The part of flows that needs a conversation which the host may not have met. */
export const HOST_FLOW_METHODS = {
  runFlow: { params: inChat.extend({ flow: flowPlaceSchema, inputs: inputValuesSchema }), result: flowOutcomeSchema },
  /** For the journal. */
  recordedStep: { params: inChat.extend({ step: recordedStepSchema }), result: z.null() },
}

/** What the host does for the extension. */
export const HOST_METHODS = {
  ...FORWARDED_METHODS,
  ...HOST_CHAT_METHODS,
  ...HOST_FLOW_METHODS,
  ...RUN_FILE_METHODS,
  /** How `doctor` tries the launcher, in the browser's place. */
  ping: { params: z.null(), result: versionsSchema.extend({ node: z.string() }) },
  /** The extension's first message. The host takes clients only after it. */
  hello: {
    params: z.object({
      linkVersion: z.number(),
      version: z.string(),
      /** Random, and stable for one browser profile. */
      profileId: z.string(),
      /** Such as "Chromium" or "Microsoft Edge". */
      browser: z.string(),
      conversations: z.array(conversationInfoSchema),
      /** The IDs of those among them that the user has ended, and whose clients are refused. */
      endedByUser: z.array(z.string()).optional(),
    }),
    result: z.object({
      linkVersion: z.number(),
      version: z.string(),
      policy: policySchema,
      context: contextSchema.optional(),
      browserName: connectionSchema.shape.browserName,
      clientLines: connectionSchema.shape.clientLines,
      problems: problemsSchema.optional(),
    }),
  },
  /**
   * All of a conversation's secrets, sent whenever they grow, and for each conversation once `hello` is answered. The
   * worker owns them. The host keeps a copy until the conversation ends.
   */
  secrets: { params: z.object({ conversationId: z.string(), secrets: z.array(secretSchema) }) },
  /**
   * A reload of the extension empties its session storage, so it seals its secrets and leaves the key here. This and
   * `takeHandoverKey` need no `hello`.
   */
  keepHandoverKey: { params: z.object({ profileId: z.string(), key: z.string() }), result: z.null() },
  /** Gives the key once. Null if there is none, or if it is over a minute old. */
  takeHandoverKey: { params: z.object({ profileId: z.string() }), result: z.string().nullable() },
  progress: { params: progressSchema.extend({ runId: z.number() }) },
  /** The user's Stop: cancels the conversation's running and waiting calls with this code and message. */
  stop: { params: errorSchema.extend({ conversationId: z.string() }) },
  /** The user has ended an outside agent's conversation. It is kept, to refuse its clients, until the last has left. */
  endedByUser: { params: z.object({ conversationId: z.string() }) },
  /**
   * Ends a conversation for good, so that its clients go on in a new one. The host answers once it has had the
   * extension `end` the conversation, if it knew of it.
   */
  endConversation: { params: z.object({ conversationId: z.string() }), result: z.null() },
  renamed: { params: z.object({ conversationId: z.string(), label: z.string() }) },
  /** Whether a panel is open, and wants to hear of each step. */
  watchSteps: { params: z.boolean() },
  stepDetails: stepDetailsMethod,
  /** For the journal. An event between calls goes to the last one, which set it off. */
  stepEvent: { params: z.object({ conversationId: z.string(), event: stepEventSchema }) },
  /** For the journal: the label of the user's choice, on a question that this step asked. */
  answered: { params: z.object({ conversationId: z.string(), stepId: z.number(), label: z.string() }) },
  /** The value of a stored secret, if it may go into a frame of this origin. */
  revealSecret: { params: z.object({ runId: z.number(), name: z.string(), origin: z.string() }), result: z.string() },
  /** The stored `user:password` to try at this attempt, from 0, at an origin's HTTP sign-in. */
  revealHttpSignIn: {
    params: z.object({ runId: z.number(), origin: z.string(), attempt: z.number() }),
    result: z.object({ name: z.string(), username: z.string(), password: z.string() }).nullable(),
  },
  /** The IDs of those among these file previews that are behind the disk. */
  outdatedTabs: {
    params: z.object({ conversationId: z.string(), loadedFiles: z.record(z.string(), loadedFilesSchema) }),
    result: z.array(z.string()),
  },
  /** Gives the name as it was stored. */
  renameBrowser: { params: z.object({ name: z.string() }), result: z.string() },
  /** A page of an isolated context has asked for this origin, for the first time. */
  requested: { params: z.object({ origin: z.string() }) },
  /** Ends the calls that wait for this tab. */
  tabClosed: { params: z.object({ conversationId: z.string(), tabId: z.string() }) },
  /** The next piece of a running upload's file, in base64, small enough for one native message. */
  readUpload: { params: z.object({ runId: z.number(), file: z.number(), offset: z.number() }), result: z.string() },
}

export type HttpSignIn = z.infer<typeof HOST_METHODS.revealHttpSignIn.result>

/** Chrome closes the port on a message over 1 MiB to the extension, so a longer one travels as pieces of its JSON. */
export const pieceSchema = z.object({ piece: z.string(), last: z.boolean() })
