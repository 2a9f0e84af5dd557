import type { ConversationInfo, Progress } from '../../../protocol/browser-link.ts'
import type { CallOptions, StepReport } from '../../../protocol/client-link.ts'
import { ToolError } from '../../../protocol/errors.ts'
import type { FlowStep } from '../../../protocol/flows/step.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Reply, ResultEvent } from '../../../protocol/result.ts'
import { type Call, deadlineMs, declarationOf } from '../../../protocol/tools/index.ts'
import { revealHttpSignIn, revealSecret, withFittingSecrets } from '../../secrets/signing-in.ts'
import type { SecretStore } from '../../secrets/store.ts'
import type { Log } from '../../shared/log.ts'
import { inputLapsesInMs, lostInFlight, unanswered } from '../../shared/outcomes.ts'
import type { ConversationFiles } from '../../workspace/conversation-files.ts'
import type { Attachments } from '../../workspace/files/attachments.ts'
import type { Disk } from '../../workspace/files/disk.ts'
import { OutsideProject } from '../../workspace/files/project.ts'
import { IncomingFiles } from '../../workspace/incoming-files.ts'
import type { FilePreviews } from '../../workspace/preview/file-previews.ts'
import { prepare } from '../tools/index.ts'
import type { RunLink } from './extension-link.ts'

/** How long the extension gets to release keys and say how far it got, before the queue moves on without it. */
const CANCEL_GRACE_MS: number = 1_000
const SHORTEST_CALL_MS = 1_000
const IN_A_CHAT = 'For any other file, ask the user to attach it, or to pick its folder under Project.'

export type CallRequest = {
  call: Call
  options: CallOptions
  isHostsOwn?: boolean
  stepId?: number
  flowStep?: FlowStep
  /** Where a flow's file is, if not in the project. */
  flowFolder?: string
  /** When the client stops waiting. */
  answerBy?: number
  /** The files of a client on another machine. */
  remoteDisk?: Disk
  onStep?(report: StepReport): void
  signal: AbortSignal
  onProgress(progress: Progress): void
}

type Deps = {
  link: RunLink
  log: Log
  conversation: ConversationInfo
  previews: FilePreviews
  /** The project, or a chat's own folder. */
  disk(): Disk
  files: ConversationFiles
  attachments?: Attachments
  storedSecrets: SecretStore
  onNewSecrets(texts: string[]): void
  /** For events in an answer that came after the host had given up on it. */
  onLateEvents(events: ResultEvent[] | undefined): void
}

/** Runs a call that has left the queue. It never rejects, and answers by the deadline even if the extension does not. */
export function runCall(
  request: CallRequest,
  { link, log, conversation, previews, disk, files, attachments, storedSecrets, onNewSecrets, onLateEvents }: Deps,
): Promise<Reply> {
  const { call, options, signal } = request
  const startedAt = Date.now()
  const longestMs = declarationOf(call.tool).longestMs ?? LIMITS.longestDeadlineMs
  const lastDeadline = Math.min(startedAt + longestMs, request.answerBy ?? Number.POSITIVE_INFINITY)
  const stop = new AbortController()
  let progress: Progress = {}
  let isAnswered = false
  let incoming: IncomingFiles | undefined
  let deadlineTimer: NodeJS.Timeout | undefined
  let graceTimer: NodeJS.Timeout | undefined

  return new Promise((resolve) => {
    function answer(reply: Reply): void {
      const code = reply.result.error?.code
      if (isAnswered) onLateEvents(reply.result.events)
      else if (code) log({ event: 'failed', tool: call.tool, code, ms: Date.now() - startedAt })
      isAnswered = true
      clearTimeout(deadlineTimer)
      clearTimeout(graceTimer)
      incoming?.close()
      signal.removeEventListener('abort', cancel)
      resolve(reply)
    }

    function giveUp(error: unknown): void {
      stop.abort(error)
      answer({ result: unanswered(call, error, progress) })
    }

    function cancel(): void {
      stop.abort(signal.reason)
      graceTimer = setTimeout(giveUp, Math.max(CANCEL_GRACE_MS, inputLapsesInMs(progress)), signal.reason)
    }

    function allow(ms: number): number {
      const message = `The browser did not answer within ${Math.round(ms / 1000)} s. If the page hangs, close its tab.`
      clearTimeout(deadlineTimer)
      deadlineTimer = setTimeout(() => giveUp(new ToolError('TIMEOUT', message)), startedAt + ms - Date.now())
      return startedAt + ms
    }

    function onProgress({ deadline, ...latest }: Progress): void {
      if (deadline !== undefined && !isAnswered) allow(Math.min(deadline, lastDeadline) - startedAt)
      progress = { ...progress, ...latest }
      request.onProgress(progress)
    }

    async function run(): Promise<Reply> {
      if (lastDeadline - startedAt < SHORTEST_CALL_MS)
        throw new ToolError('TIMEOUT', 'The time for this call ran out before it began. Call again.')
      await previews.resume()
      const context = { disk: disk(), options, previews, files, attachments, storedSecrets }
      const {
        prepared,
        extraMs = 0,
        readUpload,
        destination,
        finish,
      } = await prepare(call, context).catch((error: unknown) => {
        throw error instanceof OutsideProject && conversation.fromPanel
          ? new OutsideProject(`${error.message} ${IN_A_CHAT}`)
          : error
      })
      incoming = new IncomingFiles({ files, disk: context.disk, destination, signal: stop.signal })
      stop.signal.throwIfAborted()
      const wasOpen = link.isOpen
      try {
        const { newSecrets, forHostPart, ...answered } = await link.run(
          {
            conversation,
            ...call,
            deadline: allow(
              Math.min(
                deadlineMs(call) + extraMs + 2 * (request.flowStep?.timeoutMs ?? 0),
                LIMITS.longestDeadlineMs,
                lastDeadline - startedAt,
              ),
            ),
            lastDeadline,
            alwaysPage: options.alwaysPage,
            isHostsOwn: request.isHostsOwn,
            stepId: request.stepId,
            flowStep: request.flowStep,
            prepared,
          },
          {
            onProgress,
            readUpload,
            files: incoming,
            revealSecret: (wanted) => revealSecret(storedSecrets, wanted, stop.signal),
            revealHttpSignIn: (wanted) => revealHttpSignIn(storedSecrets, wanted, stop.signal),
          },
          stop.signal,
        )
        if (newSecrets) onNewSecrets(newSecrets)
        const reply = await withFittingSecrets(storedSecrets, await previews.markOutdated(answered))
        if (finish && !stop.signal.aborted) return { ...(await finish(reply, forHostPart)), trace: reply.trace }
        if (!finish || !reply.result.ok) return reply
        // The worker has done its part, but ours, such as saving the file, is left undone.
        const { tabId, events } = reply.result
        return { trace: reply.trace, result: { ...unanswered(call, stop.signal.reason, progress), tabId, events } }
      } catch (error) {
        if (wasOpen && !link.isOpen) return { result: lostInFlight(call, progress) }
        throw error
      }
    }

    allow(deadlineMs(call))
    signal.addEventListener('abort', cancel, { once: true })
    run().then(answer, giveUp)
  })
}
