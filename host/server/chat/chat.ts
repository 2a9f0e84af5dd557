import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { EntryBody, Tokens, TurnEnd, UserMessage } from '../../../protocol/chat.ts'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { TimelineStep } from '../../../protocol/timeline.ts'
import type { HostConversation } from '../conversations/conversation.ts'
import type { ExtensionLink } from '../conversations/extension-link.ts'
import type { AgentDeps, ChatAgent, Permission, Turn } from './agent.ts'
import { createAgent, type KnownAgent } from './agents.ts'
import { historyOf, promptFor } from './prompt.ts'
import type { Transcript } from './transcript.ts'
import { TurnWriter } from './turn-writer.ts'

type RunningTurn = { control: AbortController; startedAt: number; tokens?: Tokens }
type StartDeps = Omit<AgentDeps, 'session'>
type ChatDeps = {
  link: Pick<ExtensionLink, 'sendChatEntry' | 'sendTurn'>
  redactor: Redactor
  /** An older extension needs the whole of a streamed entry each time that it grows. */
  takesPieces(): boolean
}

const NOTICE_CHARS = 2_000
const BROKE_OFF = 'This answer broke off, because the browser or the host stopped. Press Retry to go on.'
const RETRY_NOTE = '\n\n[The user pressed Retry. A part of this may be done already, so look before acting.]'

function sum(earlier: Tokens | undefined, more: Tokens): Tokens {
  const { input = 0, cached = 0, output = 0 } = earlier ?? {}
  return { input: input + more.input, cached: cached + more.cached, output: output + more.output }
}

async function reloadOutdatedPreviews(conversation: HostConversation, signal: AbortSignal): Promise<void> {
  if (conversation.previewOrigins().length === 0) return
  for (const { tabId, outdated } of await conversation.previewTabs(signal)) {
    // The reload itself refuses where the user has typed.
    if (outdated)
      await conversation.call({ call: { tool: 'reload', args: { tabId } }, options: {}, signal, onProgress: () => {} })
  }
}

/** One conversation's chat: its transcript, its agent, and the turn that runs. */
export class Chat {
  readonly transcript: Transcript
  readonly #tell: (state: 'idle' | 'working' | 'waiting') => void
  readonly #redactor: Redactor
  readonly #writer: TurnWriter
  readonly #asked = new Map<string, (optionId: string | undefined) => void>()
  #agent: { known: KnownAgent; agent: ChatAgent } | undefined
  #turn: RunningTurn | undefined
  /** A stopped agent may take a moment to wind down, and the next turn waits for that. */
  readonly #oneAtATime = pLimit(1)

  constructor(conversationId: string, transcript: Transcript, { link, redactor, takesPieces }: ChatDeps) {
    this.transcript = transcript
    this.#redactor = redactor
    this.#tell = (state) => link.sendTurn(conversationId, state)
    this.#writer = new TurnWriter(transcript, redactor, (entry, offset) => {
      const notice = takesPieces() ? { entry, offset } : { entry: transcript.get(entry.id) ?? entry }
      link.sendChatEntry({ conversationId, ...notice })
    })
    this.#closeOpenQuestions()
    if (transcript.isUnfinished) this.#writeEnd(BROKE_OFF, { outcome: 'failed' })
  }

  get isInTurn(): boolean {
    return this.#turn !== undefined
  }

  /** Without `message`, the last one again. Returns once the turn has begun. */
  start(known: KnownAgent, deps: StartDeps, message: UserMessage | undefined, tabIds: string[]): void {
    if (this.#turn) throw new ToolError('BUSY', 'The agent is still answering. Wait for it, or press Stop.')
    const { entries, messages } = this.transcript
    const sent = message ?? messages.at(-1)
    if (!sent) throw new ToolError('INVALID_ARGUMENT', 'There is no message to send again.')
    const { id, label } = known
    if (message) this.#begin(id, { kind: 'user', agentId: label, ...message })
    else this.#begin(id, { kind: 'notice', level: 'info', text: 'Trying again.', retriedWith: label })
    const page = sent.page ?? messages.findLast((earlier) => earlier.page)?.page
    const prompt = promptFor({ ...sent, page }, tabIds) + (message ? '' : RETRY_NOTE)
    const running = { control: new AbortController(), startedAt: Date.now() }
    const turn = this.#turnFor(prompt, historyOf(entries, tabIds), running)
    this.#turn = running
    void this.#oneAtATime(async () => {
      try {
        await this.#run(known, deps, turn)
        this.#end(running, 'finished')
      } catch (error) {
        this.#end(running, 'failed', this.#redactor.clip(messageOf(error), NOTICE_CHARS))
      }
    })
  }

  stop(why: string): void {
    if (this.#turn) this.#end(this.#turn, 'stopped', why)
  }

  /** Without `why`, the host is going. */
  close(why?: string): void {
    if (why) this.stop(why)
    else if (this.#turn) this.#end(this.#turn, 'failed', BROKE_OFF)
    this.#agent?.agent.close()
    this.#agent = undefined
  }

  permit(entryId: string, optionId: string): void {
    const body = this.transcript.get(entryId)?.body
    if (body?.kind !== 'permission' || !this.#asked.has(entryId) || !body.options.some(({ id }) => id === optionId))
      return
    this.#writer.put({ ...body, chosen: optionId }, entryId)
    this.#asked.get(entryId)?.(optionId)
    this.#asked.delete(entryId)
    if (this.#asked.size === 0) this.#tell('working')
  }

  addStep(step: TimelineStep): void {
    if (this.transcript.entries.length === 0) return
    this.#writer.put(
      { kind: 'step', step: { ...step, hasThumbnail: undefined } },
      `step-${step.startedAt}-${step.id}`,
      step.startedAt,
    )
  }

  /** The panel hears of the turn before its first entry, or it would offer Retry for a moment. */
  #begin(agentId: string, first: EntryBody): void {
    this.#tell('working')
    try {
      this.transcript.write({ agentId })
      this.#writer.put(first)
    } catch (error) {
      this.#tell('idle')
      throw error
    }
  }

  async #run(known: KnownAgent, deps: StartDeps, turn: Turn): Promise<void> {
    if (!isDeepStrictEqual(this.#agent?.known, known)) {
      this.#agent?.agent.close()
      this.#agent = undefined
    }
    const { transcript } = this
    const session: AgentDeps['session'] = {
      get: () => transcript.session,
      set: (session) => transcript.write({ session }),
    }
    this.#agent ??= { known, agent: await createAgent(known, { ...deps, session }) }
    if (turn.signal.aborted) return
    try {
      await this.#agent.agent.run(turn)
    } finally {
      if (!turn.signal.aborted) await reloadOutdatedPreviews(deps.conversation, turn.signal).catch(() => {})
    }
  }

  #turnFor(prompt: string, history: Turn['history'], running: RunningTurn): Turn {
    const { signal } = running.control
    const prefix = randomUUID()
    return {
      prompt,
      history,
      signal,
      redactor: this.#redactor,
      write: (kind, text) => void (signal.aborted || this.#writer.stream(kind, text)),
      show: (key, body) => void (signal.aborted || this.#writer.put(body, `${prefix}-${key}`)),
      count: (tokens) => {
        running.tokens = sum(running.tokens, tokens)
      },
      ask: async (permission) => (signal.aborted ? undefined : this.#ask(permission)),
    }
  }

  #ask(permission: Permission): Promise<string | undefined> {
    const id = this.#writer.put({ kind: 'permission', ...permission })
    this.#tell('waiting')
    return new Promise((resolve) => this.#asked.set(id, resolve))
  }

  #end(turn: RunningTurn, outcome: TurnEnd['outcome'], text: string = ''): void {
    if (this.#turn !== turn) return
    this.#turn = undefined
    turn.control.abort(new ToolError('CANCELLED', 'The turn is over.'))
    for (const answer of this.#asked.values()) answer(undefined)
    this.#asked.clear()
    try {
      this.#writer.endStream()
      this.#closeOpenQuestions()
      this.#writeEnd(text, { outcome, ms: Date.now() - turn.startedAt, tokens: turn.tokens })
    } catch {
      // The transcript cannot be written. The next Send says why, since it writes before it starts.
    }
    this.#tell('idle')
  }

  #writeEnd(text: string, end: TurnEnd): void {
    this.#writer.put({ kind: 'notice', level: end.outcome === 'failed' ? 'error' : 'info', text, end })
  }

  #closeOpenQuestions(): void {
    for (const { id, body } of this.transcript.entries) {
      if (body.kind === 'permission' && body.chosen === undefined) this.#writer.put({ ...body, chosen: null }, id)
    }
  }
}
