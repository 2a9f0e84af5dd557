import type { FinishReason } from 'ai'
import { failure, ToolError } from '../../../../protocol/errors.ts'
import { LIMITS } from '../../../../protocol/limits.ts'
import type { Reply } from '../../../../protocol/result.ts'
import { declarationOf, isToolName } from '../../../../protocol/tools/index.ts'
import type { HostConversation } from '../../conversations/conversation.ts'
import type { ChatAgent, Turn } from '../agent.ts'
import type { ModelSettings } from '../models/address.ts'
import { takesImages } from '../models/catalog.ts'
import type { NetworkSettings } from '../models/network.ts'
import { ModelServer } from '../models/server.ts'
import { ModelContext } from './context.ts'
import { Endpoint, type EndpointOptions, RequestFailure } from './endpoint.ts'
import type { ModelReply } from './reply.ts'
import { StuckWatch } from './stuck-watch.ts'
import type { ToolCall } from './tool-calls.ts'

type Browser = Pick<HostConversation, 'call' | 'previewTabs'>

const SKIPPED = new ToolError('CANCELLED', 'Not run, because an action before it in the same reply failed.')
const NO_ANSWER =
  "The model gave no answer. Press Retry. If it happens again, check that the model's context is long enough."
const COMPACTED = "The model's context was full, so the oldest of what it had read was dropped."
const CUT_SHORT: Partial<Record<FinishReason, string>> = {
  length: 'The answer was cut off at the model\'s length limit. Send "continue", or give the model a longer context.',
  'content-filter': "The server's content filter cut the answer off.",
}

function isAction({ part: { toolName } }: ToolCall): boolean {
  return isToolName(toolName) && declarationOf(toolName).effect !== 'reads'
}

/** The built-in loop: asks a model, runs the calls that it makes, and asks again until it has an answer. */
export class ModelAgent implements ChatAgent {
  readonly #settings: ModelSettings
  readonly #browser: Browser
  readonly #server: ModelServer
  readonly #endpoint: Endpoint
  #context: ModelContext | undefined
  /** Found out at a turn's first screenshot. */
  #takesImages: boolean | undefined

  constructor(settings: ModelSettings, network: NetworkSettings, browser: Browser, options?: EndpointOptions) {
    this.#settings = settings
    this.#browser = browser
    this.#server = new ModelServer(settings, network)
    this.#endpoint = new Endpoint(this.#server, settings, options)
  }

  async run(turn: Turn): Promise<void> {
    const context = this.#context ?? new ModelContext(turn.history, await this.#endpoint.connect(turn))
    this.#context = context
    this.#takesImages = undefined
    context.beginTurn(turn.prompt)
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
    const stuck = new StuckWatch()
    let isReminded = false
    for (let requests = 0; requests < LIMITS.modelRequests; requests++) {
      const { parts, finishReason, tokens } = await this.#ask(context, turn)
      if (tokens) turn.count(tokens)
      const cutShort = CUT_SHORT[finishReason]
      if (parts.every(({ type }) => type === 'reasoning')) throw new Error(cutShort ?? NO_ANSWER)
      const calls = context.addReply(parts)
      if (calls.length > 0) {
        stuck.check(calls, await this.#runCalls(calls, context, turn))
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
    const tellOfCompaction = (): void => turn.show('compacted', { kind: 'notice', level: 'info', text: COMPACTED })
    if (context.makeRoom()) tellOfCompaction()
    try {
      return await this.#endpoint.complete(context.messages, turn)
    } catch (error) {
      if (!(error instanceof RequestFailure && error.refusal.cause === 'contextFull' && context.shrink())) throw error
      tellOfCompaction()
      return this.#endpoint.complete(context.messages, turn)
    }
  }

  async #runCalls(calls: ToolCall[], context: ModelContext, turn: Turn): Promise<Reply[]> {
    const replies: Reply[] = []
    // The model wrote these without seeing a result. A form must not be sent after one of its fields failed.
    let hasFailedAction = false
    for (const call of calls) {
      const isSkipped: boolean = hasFailedAction && isAction(call)
      const reply: Reply = isSkipped ? { result: failure(SKIPPED) } : await this.#runCall(call, turn)
      context.addResult(call, reply)
      replies.push(reply)
      hasFailedAction ||= isAction(call) && !reply.result.ok
      // These never reach the conversation, so its timeline does not tell of them.
      if (isSkipped || !call.call) {
        const title = `${isSkipped ? call.part.toolName : 'The model made a wrong call'}: ${reply.result.error?.message}`
        turn.show(`call-${call.part.toolCallId}`, { kind: 'tool', title, status: 'failed' })
      }
    }
    return replies
  }

  async #runCall(toolCall: ToolCall, { signal }: Turn): Promise<Reply> {
    if (!toolCall.call) return { result: failure(toolCall.error) }
    const { call } = toolCall
    const givesImage = declarationOf(call.tool).output?.image !== undefined
    if (givesImage) this.#takesImages ??= await takesImages(this.#server, this.#settings, signal)
    signal.throwIfAborted()
    const options = { noImages: givesImage && !this.#takesImages }
    return this.#browser.call({ call, options, signal, onProgress: () => {} })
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
