import type { EXTENSION_METHODS } from '../../../protocol/browser-link.ts'
import type { EntryNotice } from '../../../protocol/chat.ts'
import type { Emitter } from '../../../protocol/emitter.ts'
import type { Problems } from '../../../protocol/panel-link.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import { eachRunFileMethod, type RunFiles } from '../../../protocol/run-files.ts'
import type { StepNotice } from '../../../protocol/timeline.ts'
import type { Services } from '../context/tool-context.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import { dispatch } from './dispatch.ts'
import { type HostPeer, ownVersions } from './host-link.ts'

type HandlerDeps = {
  services: Services
  policy: PolicyStore
  chatEntries: Emitter<EntryNotice>
  steps: Emitter<StepNotice>
  onProblems(problems: Problems): void
}

/** What the worker does when the host asks. `peer` is the link that asked. */
export function hostHandlers(
  { services, policy, chatEntries, steps, onProblems }: HandlerDeps,
  peer: () => HostPeer,
): Handlers<typeof EXTENSION_METHODS> {
  return {
    run: (run, signal) =>
      dispatch(services, run, signal, {
        progress: (progress) => peer().notify('progress', { runId: run.runId, ...progress }),
        readUpload: (file, offset) => peer().request('readUpload', { runId: run.runId, file, offset }),
        revealSecret: (name, origin) => peer().request('revealSecret', { runId: run.runId, name, origin }),
        revealHttpSignIn: (origin, attempt) =>
          peer().request('revealHttpSignIn', { runId: run.runId, origin, attempt }),
        files: eachRunFileMethod<RunFiles>(
          (name) => (params: object) => peer().request(name, { ...params, runId: run.runId }),
        ),
      }),
    introduce: ({ conversation }) => services.registry.conversationFor(conversation),
    end: async ({ conversationId }) => {
      await services.ownership.endConversation(conversationId)
      return null
    },
    ping: ownVersions,
    turn: ({ conversationId, state }) => services.registry.conversation(conversationId)?.setTurn(state),
    step: (notice) => steps.emit(notice),
    problems: onProblems,
    chatEntry: (notice) => chatEntries.emit(notice),
    policy: (latest) => policy.set(latest),
  }
}
