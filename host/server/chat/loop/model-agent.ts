import { failure, ToolError } from '../../../../protocol/errors.ts'
import { LIMITS } from '../../../../protocol/limits.ts'
import type { Reply } from '../../../../protocol/result.ts'
import { declarationOf, isToolName } from '../../../../protocol/tools/index.ts'
import type { HostConversation } from '../../conversations/conversation.ts'
import type { ChatAgent, Turn } from '../agent.ts'
import type { ModelSettings } from './address.ts'
import { ModelContext } from './context.ts'
import { ContextFull, Endpoint } from './endpoint.ts'
import type { ModelReply } from './reply.ts'
import type { ToolCall } from './tool-calls.ts'
import { takesImages } from './vision.ts'

type Browser = Pick<HostConversation, 'call' | 'previewTabs'>

const SKIPPED = new ToolError('CANCELLED', 'Not run, because an action before it in the same reply failed.')
const NO_ANSWER =
  "The model gave no answer. Press Retry. If it happens again, check that this agent's baseUrl is an OpenAI-compatible API, and that the model's context is long enough."
const CUT_SHORT: Record<string, string> = {
  length: 'The answer was cut off at the model\'s length limit. Send "continue", or give the model a longer context.',
  content_filter: "The server's content filter cut the answer off.",
}

function isAction({ name }: ToolCall): boolean {
  return isToolName(name) && declarationOf(name).effect !== 'reads'
}

/** The built-in loop: asks a model, runs the calls that it makes, and asks again until it has an answer. */
export class ModelAgent implements ChatAgent {
  readonly #settings: ModelSettings
  readonly #browser: Browser
  readonly #endpoint: Endpoint
  #context: ModelContext | undefined

  constructor(settings: ModelSettings, browser: Browser, silenceMs: number = LIMITS.modelSilenceMs) {
    this.#settings = settings
    this.#browser = browser
    this.#endpoint = new Endpoint(settings, silenceMs)
  }

  async run(turn: Turn): Promise<void> {
    this.#context ??= new ModelContext(turn.history)
    const context = this.#context
    context.addUser(turn.prompt)
    try {
      await this.#loop(context, turn)
    } finally {
      context.removeImages()
    }
  }

  close(): void {
    this.#context = undefined
  }

  async #loop(context: ModelContext, turn: Turn): Promise<void> {
    let isReminded = false
    for (let requests = 0; requests < LIMITS.modelRequests; requests++) {
      const reply = await this.#ask(context, turn)
      const cutShort = CUT_SHORT[reply.finishReason ?? '']
      if (reply.calls.length === 0 && !reply.text.trim()) throw new Error(cutShort ?? NO_ANSWER)
      const calls = context.addReply(reply)
      if (calls.length > 0) {
        await this.#runCalls(calls, context, turn)
        continue
      }
      if (cutShort) return turn.show('cut', { kind: 'notice', level: 'info', text: cutShort })
      if (isReminded || !(await this.#remind(context, turn))) return
      isReminded = true
    }
    const text = `The model has taken ${LIMITS.modelRequests} steps without finishing, and was stopped. Send "continue" to let it go on.`
    turn.show('limit', { kind: 'notice', level: 'info', text })
  }

  async #ask(context: ModelContext, turn: Turn): Promise<ModelReply> {
    try {
      return await this.#endpoint.complete(context.messages, turn)
    } catch (error) {
      if (!(error instanceof ContextFull && context.shrink())) throw error
      const text = "The model's context was full, so what it saw of earlier pages was dropped."
      turn.show('shrunk', { kind: 'notice', level: 'info', text })
      return this.#endpoint.complete(context.messages, turn)
    }
  }

  async #runCalls(calls: ToolCall[], context: ModelContext, turn: Turn): Promise<void> {
    // The model wrote these without seeing a result. A form must not be sent after one of its fields failed.
    let hasFailedAction = false
    for (const call of calls) {
      const isSkipped: boolean = hasFailedAction && isAction(call)
      const reply: Reply = isSkipped ? { result: failure(SKIPPED) } : await this.#runCall(call, turn)
      context.addResult(call, reply)
      hasFailedAction ||= isAction(call) && !reply.result.ok
      const code = reply.result.error?.code
      // These never reach the browser, so its timeline does not tell of them.
      if (isSkipped || !call.call || code === 'NO_VISION' || code === 'PATH_REFUSED')
        turn.show(`call-${call.id}`, { kind: 'tool', title: `${call.name}: ${code}`, status: 'failed' })
    }
    context.showImages()
  }

  async #runCall(toolCall: ToolCall, { signal }: Turn): Promise<Reply> {
    if (!toolCall.call) return { result: failure(toolCall.error) }
    const { call } = toolCall
    const noImages =
      declarationOf(call.tool).output?.image !== undefined && !(await takesImages(this.#settings, signal))
    signal.throwIfAborted()
    return this.#browser.call({ call, options: { noImages }, signal, onProgress: () => {} })
  }

  /** False if there is nothing to remind the model of. */
  async #remind(context: ModelContext, turn: Turn): Promise<boolean> {
    // Where tabs cannot be listed, as in a pause, the model could check none of them either.
    const previews = await this.#browser.previewTabs(turn.signal).catch(() => [])
    const unverified = previews.filter(({ verified }) => !verified)
    if (unverified.length === 0) return false
    const tabs = unverified.map(({ tabId, outdated }) => (outdated ? `${tabId} (outdated: reload it first)` : tabId))
    context.addUser(
      `[A reminder from tabreins, not from the user. These previews are not verified: ${tabs.join(', ')}. Check each with inspect or observe before you finish, or say that you did not check it.]`,
    )
    turn.show('reminder', { kind: 'notice', level: 'info', text: 'Reminded the model to check its preview.' })
    return true
  }
}
