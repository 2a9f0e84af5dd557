import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { EntryBody, PageContext } from '../../../protocol/chat.ts'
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

type UserMessage = { text: string; page?: PageContext }
type ChatDeps = {
  link: Pick<ExtensionLink, 'sendChatEntry' | 'sendTurn'>
  redactor: Redactor
  /** An older extension needs the whole of a streamed entry each time that it grows. */
  takesPieces(): boolean
}

const NOTICE_CHARS = 2_000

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
  #turn: AbortController | undefined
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
  }

  get isInTurn(): boolean {
    return this.#turn !== undefined
  }

  /** Without `message`, the last one again. Returns once the turn has begun. */
  start(known: KnownAgent, deps: AgentDeps, message: UserMessage | undefined, tabIds: string[]): void {
    if (this.#turn) throw new ToolError('BUSY', 'The agent is still answering. Wait for it, or press Stop.')
    const { entries } = this.transcript
    const sent = entries.flatMap(({ body }) => (body.kind === 'user' ? [body] : []))
    const { text, page } = message ?? sent.at(-1) ?? {}
    if (text === undefined) throw new ToolError('INVALID_ARGUMENT', 'There is no message to send again.')
    if (message) this.#begin({ kind: 'user', agentId: known.label, ...message })
    else this.#begin({ kind: 'notice', level: 'info', text: 'Trying again.' })
    const thisPage = page ?? sent.findLast((earlier) => earlier.page)?.page
    const again = message
      ? ''
      : '\n\n[The user pressed Retry. A part of this may be done already, so look before acting.]'
    const control = new AbortController()
    const turn = this.#turnFor(promptFor(text, thisPage, tabIds) + again, historyOf(entries, tabIds), control.signal)
    this.#turn = control
    void this.#oneAtATime(async () => {
      try {
        await this.#run(known, deps, turn)
        this.#end(control)
      } catch (error) {
        this.#end(control, {
          kind: 'notice',
          level: 'error',
          text: this.#redactor.clip(messageOf(error), NOTICE_CHARS),
        })
      }
    })
  }

  stop(why: string): void {
    if (this.#turn) this.#end(this.#turn, { kind: 'notice', level: 'info', text: why })
  }

  close(why: string): void {
    this.stop(why)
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
  #begin(first: EntryBody): void {
    this.#tell('working')
    try {
      this.#writer.put(first)
    } catch (error) {
      this.#tell('idle')
      throw error
    }
  }

  async #run(known: KnownAgent, deps: AgentDeps, turn: Turn): Promise<void> {
    if (!isDeepStrictEqual(this.#agent?.known, known)) {
      this.#agent?.agent.close()
      this.#agent = undefined
    }
    this.#agent ??= { known, agent: await createAgent(known.settings, deps) }
    if (turn.signal.aborted) return
    try {
      await this.#agent.agent.run(turn)
    } finally {
      if (!turn.signal.aborted) await reloadOutdatedPreviews(deps.conversation, turn.signal).catch(() => {})
    }
  }

  #turnFor(prompt: string, history: Turn['history'], signal: AbortSignal): Turn {
    const prefix = randomUUID()
    return {
      prompt,
      history,
      signal,
      redactor: this.#redactor,
      write: (kind, text) => void (signal.aborted || this.#writer.stream(kind, text)),
      show: (key, body) => void (signal.aborted || this.#writer.put(body, `${prefix}-${key}`)),
      ask: async (permission) => (signal.aborted ? undefined : this.#ask(permission)),
    }
  }

  #ask(permission: Permission): Promise<string | undefined> {
    const id = this.#writer.put({ kind: 'permission', ...permission })
    this.#tell('waiting')
    return new Promise((resolve) => this.#asked.set(id, resolve))
  }

  #end(turn: AbortController, last?: EntryBody): void {
    if (this.#turn !== turn) return
    this.#turn = undefined
    turn.abort(new ToolError('CANCELLED', 'The turn is over.'))
    for (const answer of this.#asked.values()) answer(undefined)
    this.#asked.clear()
    try {
      this.#writer.endStream()
      this.#closeOpenQuestions()
      if (last) this.#writer.put(last)
    } catch {
      // The transcript cannot be written. The next Send says why, since it writes before it starts.
    }
    this.#tell('idle')
  }

  #closeOpenQuestions(): void {
    for (const { id, body } of this.transcript.entries) {
      if (body.kind === 'permission' && body.chosen === undefined) this.#writer.put({ ...body, chosen: null }, id)
    }
  }
}
