import { z } from 'zod'
import { progressSchema, remoteSchema } from './browser-link.ts'
import { historyQuerySchema, journalRecordSchema } from './journal.ts'
import { LIMITS } from './limits.ts'
import { PIECE_METHODS, PROJECT_METHODS } from './project-link.ts'
import { errorSchema, replySchema } from './result.ts'
import { versionsSchema } from './versions.ts'

/** The largest call, and room for its envelope. */
export const CLIENT_MESSAGE_BYTES: number = LIMITS.callBytes + 65_536

/** Binds `tabreins mcp` to a panel's conversation. In the environment, since other users can read arguments. */
export const CREDENTIAL_VARIABLE: string = 'TABREINS_CREDENTIAL'

/** `tabreins launch` gives its process ID to the browser, which passes it on to the host. */
export const LAUNCHER_VARIABLE: string = 'TABREINS_LAUNCHER'

/** How a running host is found. The file holds the token, so only its owner may read it. */
export const hostRecordSchema = z.object({
  version: z.literal(1),
  linkVersion: z.number(),
  /** The host's version. */
  release: z.string().optional(),
  /** What `--browser` takes. */
  name: z.string(),
  profileId: z.string(),
  /** Such as `google-chrome`. */
  browser: z.string().optional(),
  /** On the profile of `tabreins launch`: that command's process. */
  launcherPid: z.int().positive().optional(),
  /** On the host of isolated conversations: when it began. If two start at once, the older one serves. */
  isolatedSince: z.number().optional(),
  /** It runs subcommands for the `tabreins` command. */
  runsCommands: z.boolean().optional(),
  pid: z.number(),
  socket: z.string(),
  token: z.string(),
})
export type HostRecord = z.infer<typeof hostRecordSchema>

export const conversationNameSchema = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u)

const joinSchema = z.object({
  name: conversationNameSchema.optional(),
  /** The ID that an earlier `join` gave. It is all that lets a client back into its unnamed conversation. */
  reclaim: z.string().optional(),
  label: z.string().max(LIMITS.nameChars),
  /** A real path. */
  project: z.string().optional(),
  /** In place of `project`, for a client on another machine. It serves its files itself. */
  remote: remoteSchema.optional(),
  /** The project was asked for, not taken from the working directory, so a different one is a conflict. */
  projectIsChosen: z.boolean(),
  /** The panel lists the conversation before its first call, so that the user can share a tab with it. */
  isListed: z.boolean().optional(),
  /** Sites that this isolated conversation may reach, beside those in the settings. */
  allow: z.array(z.string()).optional(),
})
export type Join = z.infer<typeof joinSchema>

export const callOptionsSchema = z.object({
  noImages: z.boolean().optional(),
  alwaysPage: z.boolean().optional(),
  /** The client waits for as long as a flow takes. */
  isPatient: z.boolean().optional(),
  /** The client wants a `flowStep` notice after each step of a flow. */
  wantsPictures: z.boolean().optional(),
})
export type CallOptions = z.infer<typeof callOptionsSchema>

const callReplySchema = replySchema.extend({
  /** The host saw the cancellation, and will report it with the conversation's next result. */
  cancellationNoted: z.boolean().optional(),
})
export type CallReply = z.infer<typeof callReplySchema>

/** What the host does for a client. A connection joins one conversation, and no call can name another. */
export const SERVICE_METHODS = {
  ...PIECE_METHODS,
  has: { params: z.object({ name: conversationNameSchema }), result: z.boolean() },
  /** An older host passes over `remote`, and does not answer `isRemote`. */
  join: { params: joinSchema, result: z.object({ id: z.string(), isRemote: z.boolean().optional() }) },
  /** In place of `join`, for an agent that the host started for a panel's conversation. */
  present: { params: z.object({ credential: z.string() }), result: z.object({ id: z.string() }) },
  call: {
    params: callOptionsSchema.extend({
      callId: z.number(),
      tool: z.string(),
      args: z.unknown(),
      withinMs: z.number().optional(),
    }),
    result: callReplySchema,
  },
  /** For the journal: a call that the client has refused by itself. */
  refused: { params: z.object({ tool: z.string(), code: errorSchema.shape.code }) },
  /** Needs no conversation. Gives the records that are not on disk, or are newer than those there. */
  unsavedHistory: { params: historyQuerySchema, result: z.array(journalRecordSchema) },
  /** Needs no conversation. The host asks the extension before it answers. */
  ping: { params: z.null(), result: z.object({ host: versionsSchema, extension: versionsSchema.optional() }) },
  end: { params: z.null(), result: z.null() },
}

/** `picture` is a PNG in base64. */
const stepReportSchema = z.object({ number: z.number(), ms: z.number(), picture: z.string().optional() })
export type StepReport = z.infer<typeof stepReportSchema>

/** What the host tells a client, or asks of it. */
export const CLIENT_METHODS = {
  ...PROJECT_METHODS,
  flowStep: { params: stepReportSchema.extend({ callId: z.number() }) },
  progress: { params: progressSchema.extend({ callId: z.number() }) },
  /** The client's conversation has ended, and this one follows it. */
  rejoined: { params: z.object({ id: z.string() }) },
}
