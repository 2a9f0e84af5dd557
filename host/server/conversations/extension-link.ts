import type { z } from 'zod'
import {
  type ConversationInfo,
  EXTENSION_METHODS,
  type HOST_CHAT_METHODS,
  type HOST_FLOW_METHODS,
  HOST_METHODS,
  type HttpSignIn,
  type Progress,
  type Run,
} from '../../../protocol/browser-link.ts'
import type { EntryNotice } from '../../../protocol/chat.ts'
import { describeError, ToolError } from '../../../protocol/errors.ts'
import type { FLOW_METHODS } from '../../../protocol/flows/panel.ts'
import type { JOURNAL_METHODS } from '../../../protocol/journal.ts'
import type { Problems } from '../../../protocol/panel-link.ts'
import type { Reply } from '../../../protocol/result.ts'
import { type Handlers, type Message, Peer } from '../../../protocol/rpc.ts'
import { eachRunFileMethod, type RunFileMethod, type RunFiles } from '../../../protocol/run-files.ts'
import type { Policy } from '../../../protocol/settings.ts'
import type { SECRET_METHODS } from '../../../protocol/stored-secrets.ts'
import type { StepNotice } from '../../../protocol/timeline.ts'
import { spreadPrepared, type Versions } from '../../../protocol/versions.ts'
import type { Log } from '../../shared/log.ts'
import { VERSIONS } from '../../shared/version.ts'

export type Hello = z.infer<typeof HOST_METHODS.hello.params>
export type Welcome = z.infer<typeof HOST_METHODS.hello.result>

/** What the extension may report or ask while a run lasts. */
export type RunListener = {
  onProgress(progress: Progress): void
  readUpload?(file: number, offset: number): Promise<string>
  files: RunFiles
  revealSecret(wanted: { name: string; origin: string }): Promise<string>
  revealHttpSignIn(wanted: { origin: string; attempt: number }): Promise<HttpSignIn>
}

/** All that the extension may ask of its host, but for what concerns a single run. */
export type Services = Omit<Handlers<typeof HOST_METHODS>, 'ping' | RunMethod | keyof OneKindsServices>
type RunMethod = 'progress' | 'readUpload' | 'revealSecret' | 'revealHttpSignIn' | RunFileMethod
export type ChatServices = Handlers<typeof HOST_CHAT_METHODS>
export type JournalServices = Handlers<typeof JOURNAL_METHODS> &
  Pick<Handlers<typeof HOST_METHODS>, 'stepDetails' | 'watchSteps'>
export type SecretServices = Handlers<typeof SECRET_METHODS>
type ProfileServices = ChatServices &
  JournalServices &
  SecretServices &
  Handlers<typeof FLOW_METHODS & typeof HOST_FLOW_METHODS> &
  Pick<Handlers<typeof HOST_METHODS>, 'renameBrowser' | 'keepHandoverKey' | 'takeHandoverKey'>
/** What only a profile's host offers, or only that of an isolated context. */
type OneKindsServices = ProfileServices & Pick<Handlers<typeof HOST_METHODS>, 'requested'>

/** Where a conversation's calls run. */
export type RunLink = Pick<ExtensionLink, 'run' | 'introduce' | 'end' | 'isOpen'>

/** The host's end of the link to one service worker. It knows nothing of the transport. */
export class ExtensionLink {
  readonly #peer: Peer<typeof HOST_METHODS, typeof EXTENSION_METHODS>
  readonly #runs = new Map<number, RunListener>()
  readonly #inTurn = new Set<string>()
  #lastRunId = 0
  #isOpen = true

  constructor(send: (message: Message) => void, services: Services & Partial<OneKindsServices>, log: Log) {
    this.#peer = new Peer({
      local: HOST_METHODS,
      remote: EXTENSION_METHODS,
      send,
      onError: (error, method) => log({ event: 'dropped', method, code: describeError(error).code }),
      handlers: {
        // An isolated context has no panel. A method without a handler is refused.
        ...(services as Services & OneKindsServices),
        ping: () => ({ ...VERSIONS, node: process.versions.node }),
        progress: ({ runId, ...progress }) => this.#runs.get(runId)?.onProgress(progress),
        readUpload: ({ runId, file, offset }) => {
          const run = this.#runs.get(runId)
          if (!run?.readUpload) throw new ToolError('CANCELLED', 'The upload is over.')
          return run.readUpload(file, offset)
        },
        revealSecret: ({ runId, ...wanted }) => this.#running(runId).revealSecret(wanted),
        revealHttpSignIn: ({ runId, ...wanted }) => this.#running(runId).revealHttpSignIn(wanted),
        ...eachRunFileMethod<Pick<Handlers<typeof HOST_METHODS>, RunFileMethod>>(
          (name) => (params: { runId: number }) => this.#running(params.runId).files[name](params as never),
        ),
      },
    })
  }

  get isOpen(): boolean {
    return this.#isOpen
  }

  get isInAnyTurn(): boolean {
    return this.#inTurn.size > 0
  }

  receive(message: unknown): void {
    this.#peer.receive(message)
  }

  async run(run: Omit<Run, 'runId'>, listener: RunListener, signal: AbortSignal): Promise<Reply> {
    const runId = ++this.#lastRunId
    this.#runs.set(runId, listener)
    try {
      return await this.#peer.request('run', spreadPrepared({ ...run, runId }), signal)
    } finally {
      this.#runs.delete(runId)
    }
  }

  introduce(conversation: ConversationInfo): void {
    this.#peer.notify('introduce', { conversation })
  }

  async end(conversationId: string): Promise<void> {
    await this.#peer.request('end', { conversationId })
  }

  ping(): Promise<Versions> {
    return this.#peer.request('ping', null)
  }

  sendChatEntry(notice: EntryNotice): void {
    this.#peer.notify('chatEntry', notice)
  }

  sendTurn(conversationId: string, state: 'idle' | 'working' | 'waiting'): void {
    if (state === 'idle') this.#inTurn.delete(conversationId)
    else this.#inTurn.add(conversationId)
    this.#peer.notify('turn', { conversationId, state })
  }

  sendStep(notice: StepNotice): void {
    this.#peer.notify('step', notice)
  }

  sendProblems(problems: Problems): void {
    this.#peer.notify('problems', problems)
  }

  sendPolicy(policy: Policy): void {
    this.#peer.notify('policy', policy)
  }

  close(reason?: ToolError): void {
    this.#isOpen = false
    this.#peer.close(
      reason ?? new ToolError('CONNECTION_LOST', 'The connection to the browser broke. Retry once it is back.'),
    )
  }

  #running(runId: number): RunListener {
    const run = this.#runs.get(runId)
    if (!run) throw new ToolError('CANCELLED', 'The call is over.')
    return run
  }
}
