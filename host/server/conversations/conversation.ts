import { mkdirSync, realpathSync } from 'node:fs'
import { rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { ConversationInfo, Progress } from '../../../protocol/browser-link.ts'
import type { CallReply } from '../../../protocol/client-link.ts'
import { endedByUserError, stoppedError, ToolError } from '../../../protocol/errors.ts'
import { Redactor } from '../../../protocol/redact.ts'
import { type LoadedFiles, type Reply, resultSchema, type TabInfo } from '../../../protocol/result.ts'
import { redactBySchema } from '../../../protocol/text-kinds.ts'
import { declarationOf, isFlowCall, tabNamedBy } from '../../../protocol/tools/index.ts'
import type { Journal } from '../../journal/journal.ts'
import type { SecretStore } from '../../secrets/store.ts'
import type { Home } from '../../shared/home.ts'
import type { Log } from '../../shared/log.ts'
import { HeldEvents, unanswered } from '../../shared/outcomes.ts'
import { ConversationFiles } from '../../workspace/conversation-files.ts'
import { Attachments } from '../../workspace/files/attachments.ts'
import { type Disk, localDisk } from '../../workspace/files/disk.ts'
import { FilePreviews } from '../../workspace/preview/file-previews.ts'
import type { RunLink } from './extension-link.ts'
import type { FlowCallDeps } from './flow-calls.ts'
import { Queue } from './queue.ts'
import { Recorder } from './recorder.ts'
import { type CallRequest, runCall } from './run-call.ts'
import type { SecretsCopy } from './secrets.ts'

/** For this long after an answer, the next call of a script may be on its way. */
const NEXT_CALL_MS = 1_000

const END_WAIT_MS = 5_000

export type ConversationDeps = {
  /** `check` throws when no call may run, because the settings are broken. */
  settings: { check(): void }
  log: Log
  journal: Journal
  storedSecrets: SecretStore
  home: Pick<Home, 'root' | 'attachments' | 'agentFolders'>
}

/** One agent's calls, in order. Its tabs are the extension's business. */
export class HostConversation {
  readonly info: ConversationInfo
  readonly recorder: Recorder
  /** What its clients have allowed beside the settings. Only an isolated conversation's proxy asks. */
  allowedSites: string[] = []
  readonly #link: RunLink
  readonly #secrets: SecretsCopy
  readonly #deps: ConversationDeps
  readonly #files: ConversationFiles
  #previews: FilePreviews
  readonly #queue = new Queue()
  readonly #held = new HeldEvents()
  readonly #openCalls = new Set<AbortController>()
  /** The tab of each call that has not started yet. */
  readonly #waiting = new Map<AbortController, string | undefined>()
  readonly #flowRuns: FlowCallDeps['runs'] = new Map()
  /** That of the client whose call began last. */
  #remoteDisk: Disk | undefined
  #answeredAt = 0
  #isEndedByUser = false
  #toldProblem: string | undefined

  constructor(info: ConversationInfo, link: RunLink, secrets: SecretsCopy, deps: ConversationDeps) {
    this.info = info
    this.#link = link
    this.#secrets = secrets
    this.#deps = deps
    this.#files = new ConversationFiles(deps.home.root)
    this.#previews = new FilePreviews(info, () => this.#disk())
    this.recorder = new Recorder(deps.journal, info, secrets.redactor)
  }

  get isBusy(): boolean {
    return this.#openCalls.size > 0 || Date.now() - this.#answeredAt < NEXT_CALL_MS
  }

  /** It refuses every call, and lasts only as long as its clients. No new client can join it. */
  get isEndedByUser(): boolean {
    return this.#isEndedByUser
  }

  /** Every failure is a result. */
  async call(request: CallRequest): Promise<CallReply> {
    const stop = new AbortController()
    const cancel = (): void => stop.abort(new ToolError('CANCELLED', 'The call was cancelled.'))
    if (request.signal.aborted) cancel()
    request.signal.addEventListener('abort', cancel)
    this.#openCalls.add(stop)
    this.#waiting.set(stop, tabNamedBy(request.call))
    try {
      // Concluded inside the queue, so that the very next result can report a cancellation.
      const task = async (): Promise<CallReply> => {
        this.#waiting.delete(stop)
        this.#remoteDisk = request.remoteDisk
        return this.#conclude(request, await this.#runAny({ ...request, signal: stop.signal }))
      }
      return await this.#queue.run(task, stop.signal)
    } catch (error) {
      const reply = { result: unanswered(request.call, error) }
      this.recorder.addEnded(request.call, reply)
      return this.#conclude(request, reply)
    } finally {
      request.signal.removeEventListener('abort', cancel)
      this.#answeredAt = Date.now()
      this.#openCalls.delete(stop)
      this.#waiting.delete(stop)
    }
  }

  /** Where its files are: in its project. A chat without one has a folder of its own, which this makes. */
  folder(): string | undefined {
    const { project, fromPanel } = this.info
    if (project || !fromPanel) return project
    mkdirSync(this.#ownFolder, { recursive: true, mode: 0o700 })
    return realpathSync(this.#ownFolder)
  }

  /** Has the panel list it before its first call. */
  introduce(): void {
    this.#link.introduce(this.info)
  }

  rename(label: string): void {
    this.info.label = label
    this.recorder.relabel()
  }

  /** The earlier project's previews are no longer served, so its pages can read nothing of this one. */
  moveTo(project: string | undefined): void {
    this.#previews.revoke()
    Object.assign(this.info, { project, previewOrigin: undefined })
    this.#previews = new FilePreviews(this.info, () => this.#disk())
  }

  /** The origins at which this conversation's files are being served, all on 127.0.0.1. */
  previewOrigins(): string[] {
    return this.#previews.origins
  }

  /** The preview tabs as they are now, with `outdated` and `verified`. Events stay for the agent's next result. */
  async previewTabs(signal: AbortSignal): Promise<TabInfo[]> {
    this.#deps.settings.check()
    const request: CallRequest = { call: { tool: 'list_tabs', args: {} }, options: {}, signal, onProgress: () => {} }
    const { result } = await this.#queue.run(async () => this.#runCall({ ...request, isHostsOwn: true }), signal)
    this.#held.hold(result.events)
    if (result.error) throw new ToolError(result.error.code, result.error.message)
    return (result.tabs ?? []).filter(({ kind }) => kind !== 'web')
  }

  outdatedTabs(loadedFiles: Record<string, LoadedFiles>): Promise<string[]> {
    return this.#previews.outdatedAmong(loadedFiles)
  }

  /** Cancels the running call and those that wait. Their clients are still there, and get `reason` as the answer. */
  stop(reason: ToolError): void {
    for (const call of this.#openCalls) call.abort(reason)
  }

  dropCallsOn(closedTabId: string): void {
    const closed = new ToolError(
      'TAB_CLOSED',
      `Tab ${closedTabId} was closed before this call began. Use open for a new one.`,
    )
    for (const [call, tabId] of this.#waiting) if (tabId === closedTabId) call.abort(closed)
  }

  /** The extension has let go of the tabs by itself. */
  noteEndedByUser(): void {
    this.#isEndedByUser = true
    this.#previews.revoke()
  }

  /** Cancels all work, then has the extension let go of the tabs. */
  async end(): Promise<void> {
    this.stop(new ToolError('CANCELLED', 'The conversation has ended.'))
    this.#previews.revoke()
    await this.#queue.drained()
    this.#files.close()
    // This fails if there are files in it, which the user may want.
    if (this.info.fromPanel) await rmdir(this.#ownFolder).catch(() => {})
    this.#deps.journal.close(this.info.id)
    await Promise.race([this.#link.end(this.info.id), delay(END_WAIT_MS, undefined, { ref: false })])
  }

  get #ownFolder(): string {
    return join(this.#deps.home.agentFolders, this.info.id)
  }

  get #attachments(): Attachments | undefined {
    return this.info.fromPanel ? new Attachments(this.#deps.home.attachments, this.info.id) : undefined
  }

  #disk(): Disk {
    return this.#remoteDisk ?? localDisk(this.folder())
  }

  #requireOpen(): void {
    if (this.#isEndedByUser) throw endedByUserError()
    this.#deps.settings.check()
  }

  /** A flow keeps its place in the queue for all its steps, each of which has a record of its own. */
  async #runAny(request: CallRequest): Promise<Reply> {
    const { call } = request
    if (!isFlowCall(call)) return this.#runRecorded(request)
    this.#requireOpen()
    const { runFlowCall } = await import('./flow-calls.ts')
    let progress: Progress = {}
    const report = (news: Progress): void => {
      progress = { ...progress, ...news }
      request.onProgress(progress)
    }
    // The counts are the flow's own. Of a step, the client needs to know how long its input may wait.
    const onProgress = ({ patienceMs }: Progress): unknown => patienceMs && report({ patienceMs })
    const inner = { ...request, options: {}, onProgress }
    const result = await runFlowCall({ ...request, onProgress: report }, call, {
      disk: this.#disk(),
      files: this.#files.saved,
      attachments: this.#attachments,
      runs: this.#flowRuns,
      source: () => this.recorder.source(),
      act: (step, flowStep) => {
        this.#secrets.add(flowStep.secrets)
        return this.#runRecorded({ ...inner, call: step, flowStep })
      },
      look: (look) => this.#runCall({ ...inner, call: look, isHostsOwn: true }),
    })
    const reply = {
      result: redactBySchema(resultSchema, result, { all: this.#secrets.redactor, view: new Redactor() }),
    }
    this.recorder.addEnded(call, reply)
    return reply
  }

  async #runRecorded(request: CallRequest): Promise<Reply> {
    const { call } = request
    this.#requireOpen()
    const { stepId, end } = this.recorder.begin(call)
    let wasDispatched = false
    const onProgress = (progress: Progress): void => {
      wasDispatched = progress.dispatched ?? false
      request.onProgress(progress)
    }
    const { trace, tellsOfStop, ...reply } = await this.#runCall({ ...request, stepId, onProgress })
    if (tellsOfStop) for (const call of this.#waiting.keys()) call.abort(stoppedError())
    // A result says whether input was sent only if it has failed.
    const dispatched = declarationOf(call.tool).effect === 'reads' ? undefined : wasDispatched
    end({ ...reply, trace, result: { dispatched, ...reply.result } })
    return this.#withJournalProblem(reply)
  }

  /** The user may have no panel open, so the agent is told too, once. */
  #withJournalProblem(reply: Reply): Reply {
    const { problem } = this.#deps.journal
    const isNews = problem !== undefined && problem !== this.#toldProblem
    this.#toldProblem = problem
    return isNews ? { ...reply, result: { ...reply.result, notes: [...(reply.result.notes ?? []), problem] } } : reply
  }

  #runCall(request: CallRequest): Promise<Reply> {
    return runCall(request, {
      link: this.#link,
      log: this.#deps.log,
      conversation: this.info,
      previews: this.#previews,
      disk: () => this.#disk(),
      files: this.#files,
      attachments: this.#attachments,
      storedSecrets: this.#deps.storedSecrets,
      onNewSecrets: (texts) => this.#secrets.add(texts),
      onLateEvents: (late) => this.#held.hold(late),
    })
  }

  #conclude({ call, signal }: CallRequest, reply: Reply): CallReply {
    if (!signal.aborted) return { ...reply, result: this.#held.deliverWith(reply.result) }
    this.#held.holdCancelled(call, reply.result)
    return { ...reply, cancellationNoted: true }
  }
}
