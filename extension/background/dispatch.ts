import type { Run } from '../../protocol/browser-link.ts'
import { failure } from '../../protocol/errors.ts'
import type { Reply, Result } from '../../protocol/result.ts'
import { declarationOf } from '../../protocol/tools/index.ts'
import { parseRelayedCall } from '../../protocol/versions.ts'
import { type HostServices, Operation } from './operation.ts'
import { loadedFilesOf } from './previews/preview.ts'
import { withoutSecrets } from './reading/secrets.ts'
import { pausedError } from './reins/steering.ts'
import { whereabouts } from './tabs/listing.ts'
import { ownershipSettled } from './tabs/ownership.ts'
import { conversationFor, registryChanged, save, tabsOf } from './tabs/registry.ts'
import { recordStep } from './timeline/recording.ts'
import { handle } from './tools/index.ts'

/** The one way in for every call. Whatever happens, the answer is a result, given after the undoing. */
export async function dispatch(run: Run, cancelled: AbortSignal, host: HostServices): Promise<Reply> {
  const op = new Operation(run, cancelled, host)
  await ownershipSettled()
  const conversation = conversationFor(run.conversation)
  let outcome: Result = { ok: true }
  let isAction = false
  const knownSecrets = conversation.secrets.size
  let completeStep: ((reply: Reply) => void) | undefined
  try {
    const call = parseRelayedCall('extension', run.tool, run.args)
    isAction = declarationOf(call.tool).effect !== 'reads'
    if (conversation.record.isPaused) throw pausedError()
    conversation.operation = op
    registryChanged.beat()
    if (!run.isHostsOwn) completeStep = recordStep(conversation, call)
    await handle(op, conversation, call)
  } catch (error) {
    outcome = { ...failure(await op.causeOf(error)), dispatched: isAction ? op.dispatched : undefined }
  }
  await op.end()
  if (conversation.operation === op) conversation.operation = undefined
  const tab = tabsOf(conversation).find(({ id }) => id === op.facts.tabId)
  const result = {
    ...outcome,
    ...(tab && (await whereabouts(op, tab))),
    assetCache: tab?.preview?.assetCache,
    ...op.facts,
    events: conversation.takeEvents(),
  }
  const loadedFiles = loadedFilesOf(result.tabs ? tabsOf(conversation) : tab ? [tab] : [])
  save()
  registryChanged.beat()
  const newSecrets = conversation.info.fromPanel ? [...conversation.secrets].slice(knownSecrets) : undefined
  const forHost = { loadedFiles, newSecrets, failedUrl: op.failedUrl, nextRef: conversation.record.nextRef }
  const logged = withoutSecrets({ entries: result.entries, diagnostics: result.diagnostics }, conversation.foundSecrets)
  const reply = {
    result: withoutSecrets({ ...result, ...logged }, conversation.secrets),
    imageData: op.imageData,
    ...forHost,
  }
  completeStep?.(reply)
  return reply
}
