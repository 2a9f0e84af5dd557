import type {
  ContentBlock,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionMode,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk'
import { LIMITS } from '../../../../protocol/limits.ts'
import type { Turn } from '../agent.ts'
import { type CallView, describeToolCall } from './tool-calls.ts'

const LINE_CHARS = 500
const PLAN_ITEMS = 100

export const UNANSWERED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } }

function textOf(content: ContentBlock): string {
  if (content.type === 'text') return content.text
  return content.type === 'resource_link' ? content.uri : `(${content.type} not shown)`
}

/** Passes what an agent says during one turn on to the panel. */
export class TurnRelay {
  readonly turn: Turn
  readonly #modes: SessionMode[]
  readonly #calls = new Map<string, { call: ToolCallUpdate; view: CallView }>()
  readonly #silence = setTimeout(() => this.#noteSilence(), LIMITS.agentSilenceMs)
  #openQuestions = 0

  constructor(turn: Turn, modes: SessionMode[] = []) {
    this.turn = turn
    this.#modes = modes
  }

  /** A mode decides what the agent does without asking. */
  showMode(modeId: string): void {
    const { name = modeId, description } = this.#modes.find(({ id }) => id === modeId) ?? {}
    const text = this.turn.redactor.clip(
      `The agent's mode is ${name}${description ? `: ${description}` : '.'}`,
      LINE_CHARS,
    )
    this.turn.show(`mode-${modeId}`, { kind: 'notice', level: 'info', text })
  }

  update(update: SessionUpdate): void {
    this.#silence.refresh()
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.turn.write('answer', textOf(update.content))
        break
      case 'agent_thought_chunk':
        this.turn.write('thought', textOf(update.content))
        break
      case 'tool_call':
      case 'tool_call_update': {
        const { call, view } = this.#merge(update)
        if (view.isOurs) break
        this.turn.show(`tool-${call.toolCallId}`, { kind: 'tool', title: view.title, status: call.status ?? 'pending' })
        break
      }
      case 'current_mode_update':
        this.showMode(update.currentModeId)
        break
      case 'plan': {
        const items = update.entries.map(({ content, status }) => ({
          text: this.turn.redactor.clip(content, LINE_CHARS),
          status,
        }))
        this.turn.show('plan', { kind: 'plan', items: items.slice(0, PLAN_ITEMS) })
        break
      }
    }
  }

  async ask({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    if (options.length === 0) return UNANSWERED
    const { title, detail } = this.#merge(toolCall).view
    const choices = options.map(({ optionId, name, kind }) => ({
      id: optionId,
      label: this.turn.redactor.clip(name, LINE_CHARS),
      allows: kind.startsWith('allow'),
    }))
    this.#openQuestions++
    const optionId = await this.turn.ask({ title, detail: detail?.() || undefined, options: choices })
    this.#openQuestions--
    if (optionId === undefined) return UNANSWERED
    this.#silence.refresh()
    return { outcome: { outcome: 'selected', optionId } }
  }

  end(): void {
    clearTimeout(this.#silence)
  }

  /** An update holds only what changed, and may give one of our calls a title by which we would not know it. */
  #merge(update: ToolCallUpdate): { call: ToolCallUpdate; view: CallView } {
    const earlier = this.#calls.get(update.toolCallId)
    const call = {
      toolCallId: update.toolCallId,
      title: update.title || earlier?.call.title,
      name: update.name ?? earlier?.call.name,
      status: update.status ?? earlier?.call.status,
      kind: update.kind ?? earlier?.call.kind,
      content: update.content ?? earlier?.call.content,
      _meta: update._meta ?? earlier?.call._meta,
      rawInput: update.rawInput ?? earlier?.call.rawInput,
      locations: update.locations ?? earlier?.call.locations,
    }
    const latest = describeToolCall(call, this.turn.redactor)
    const merged = { call, view: earlier?.view.isOurs && !latest.isAnothers ? earlier.view : latest }
    this.#calls.set(update.toolCallId, merged)
    return merged
  }

  #noteSilence(): void {
    if (this.#openQuestions > 0) return
    const text = `The agent has said nothing for ${LIMITS.agentSilenceMs / 1000} seconds. Go on waiting, or press Stop.`
    try {
      this.turn.show('silence', { kind: 'notice', level: 'info', text })
    } catch {
      // The transcript cannot be written, which the next Send reports.
    }
  }
}
