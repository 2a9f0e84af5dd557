import type { Run } from '../../../protocol/browser-link.ts'
import { describeError, endedByUserError, failure, stoppedError, ToolError } from '../../../protocol/errors.ts'
import { type Reply, type Result, resultSchema } from '../../../protocol/result.ts'
import { declarationOf } from '../../../protocol/tools/index.ts'
import { traceSchema } from '../../../protocol/trace.ts'
import { parseRelayedCall } from '../../../protocol/versions.ts'
import { flushBrowserEvents } from '../base/environment.ts'
import { Operation, type RunServices } from '../base/operation.ts'
import type { CallContext, Services } from '../context/tool-context.ts'
import { messagesDuring } from '../page/tracing.ts'
import { loadedFilesOf, whereabouts } from '../registry/listing.ts'
import { pausedError } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import { handle } from '../tools/index.ts'

function endedError(): ToolError {
  return new ToolError('CANCELLED', 'The conversation has ended.')
}

/** Whatever the user pressed before this call came. */
function requireReins({ op, conversation }: CallContext): void {
  const { isEndedByUser, isPaused } = conversation.record
  if (isEndedByUser) throw endedByUserError()
  if (isPaused) throw pausedError()
  if (conversation.isStopped && !op.run.isHostsOwn) throw stoppedError()
}

/** A Stop holds until one call has failed for it. That may be a call which the host cancelled first. */
function tellingOfStop({ op, conversation }: CallContext, error: unknown): unknown {
  if (!conversation.isStopped || op.run.isHostsOwn || describeError(error).code !== 'CANCELLED') return error
  conversation.update({ stoppedAt: undefined })
  op.attach({ tellsOfStop: true })
  return stoppedError()
}

/** A call that fails because its tab has crashed or closed should say so, and not how it first noticed. */
async function causeOf(op: Operation, error: unknown): Promise<unknown> {
  if (!op.isOver) await flushBrowserEvents()
  const reason = op.stopReason
  return reason instanceof ToolError && ['TAB_CRASHED', 'TAB_CLOSED'].includes(reason.code) ? reason : error
}

function tabOf({ op, conversation, services }: CallContext): Tab | undefined {
  return services.registry.tabsOf(conversation).find(({ id }) => id === op.findings.tabId)
}

/** Any result may carry diagnostics. One that is cut short does so as they are. */
async function explainDiagnostics(context: CallContext): Promise<void> {
  const { op } = context
  if (!op.isOver && !op.findings.diagnostics)
    await tabOf(context)
      ?.logs.explainDiagnostics(op)
      .catch(() => {})
}

/** The one place where a call's findings become a reply, so every field of every result is masked. */
async function replyTo(context: CallContext, outcome: Result): Promise<Reply> {
  const { op, conversation, services } = context
  const tab = tabOf(context)
  const mocked = op.run.isHostsOwn ? undefined : tab?.overrides.takeNote()
  if (mocked) op.note(mocked)
  const messages = tab ? messagesDuring(op, tab.documents.known) : []
  if (messages.length > 0) op.trace.messages = messages
  const result: Result = {
    ...outcome,
    ...(tab && (await whereabouts(op, tab))),
    assetCache: tab?.preview?.assetCache,
    overrides: tab?.overrides.summary,
    ...op.findings,
    diagnostics: op.findings.diagnostics ?? (op.run.isHostsOwn ? undefined : tab?.logs.takeDiagnostics('new')),
    events: conversation.takeEvents(),
  }
  return {
    result: conversation.vault.redact(resultSchema, result),
    ...op.attachments,
    trace: conversation.vault.redact(traceSchema, op.trace),
    loadedFiles: loadedFilesOf(result.tabs ? services.registry.tabsOf(conversation) : tab ? [tab] : []),
    nextRef: conversation.refs.nextRef,
    // For a host of the first release, which does not know the `secrets` notice.
    newSecrets: conversation.info.fromPanel
      ? conversation.vault.entered.flatMap(({ text, isCommon }) => (isCommon ? [] : text))
      : undefined,
  }
}

/** The one way in for every call. Whatever happens, the answer is a result, given after the undoing. */
export async function dispatch(
  services: Services,
  run: Run,
  cancelled: AbortSignal,
  host: RunServices,
): Promise<Reply> {
  const { registry, ownership } = services
  await registry.restored
  // Before the wait, so that an end which is already queued ends this very conversation, and no new one is made after it.
  const conversation = registry.conversationFor(run.conversation)
  const op = Operation.start(run, cancelled, host, conversation.redactor)
  const context: CallContext = { op, conversation, services }
  let outcome: Result = { ok: true }
  let isAction = false
  let finishRun: (() => void) | undefined
  try {
    const call = parseRelayedCall('extension', run.tool, run.args)
    isAction = declarationOf(call.tool).effect !== 'reads'
    await op.do(() => ownership.settled())
    if (conversation.hasEnded) op.abort(endedError())
    op.throwIfOver()
    requireReins(context)
    finishRun = conversation.run(op)
    await handle(context, call).finally(() => explainDiagnostics(context))
  } catch (error) {
    outcome = {
      ...failure(tellingOfStop(context, await causeOf(op, error))),
      dispatched: isAction ? op.dispatched : undefined,
    }
  }
  await op.end()
  finishRun?.()
  const reply = await replyTo(context, outcome)
  if (run.stepId !== undefined) conversation.thumbnails.add(run.stepId, reply)
  return reply
}
