import type { Progress } from '../../protocol/browser-link.ts'
import type { HostRecord, StepReport } from '../../protocol/client-link.ts'
import type { Call } from '../../protocol/tools/index.ts'

export type CallControls = {
  signal?: AbortSignal
  /** The caller waits no longer than this. */
  withinMs?: number
  /** The call is sent once this has resolved, and not if it rejects. */
  beforeSending?(call: Call, to: HostRecord): Promise<void>
  onProgress?(progress: Progress): void
  onStep?(report: StepReport): void
}

/** `progress` is the latest that was heard. */
type OpenCall = { callId: number; progress: Progress }
type Of<News> = News & { callId: number }

/** Numbers the calls on one link, and passes the news of each to its caller. */
export class OpenCalls {
  readonly #open = new Map<number, { call: OpenCall; controls: CallControls }>()
  #lastId = 0

  readonly handlers = {
    progress: ({ callId, ...progress }: Of<Progress>): void => {
      const open = this.#open.get(callId)
      if (open) open.call.progress = progress
      open?.controls.onProgress?.(progress)
    },
    flowStep: ({ callId, ...report }: Of<StepReport>): void => this.#open.get(callId)?.controls.onStep?.(report),
  }

  async follow<Answer>(controls: CallControls, send: (call: OpenCall) => Promise<Answer>): Promise<Answer> {
    const call = { callId: ++this.#lastId, progress: {} }
    this.#open.set(call.callId, { call, controls })
    try {
      return await send(call)
    } finally {
      this.#open.delete(call.callId)
    }
  }
}
