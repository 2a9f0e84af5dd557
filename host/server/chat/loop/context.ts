import type { ModelMessage } from 'ai'
import { LIMITS } from '../../../../protocol/limits.ts'
import type { Reply } from '../../../../protocol/result.ts'
import { declarationOf, isToolName } from '../../../../protocol/tools/index.ts'
import { renderResult } from '../../../shared/render/render.ts'
import type { Said } from '../agent.ts'
import type { Habits } from '../models/connect.ts'
import { compact, sizeOf } from './compaction.ts'
import { type Item, messageFor, type ResultItem, withoutReasoning } from './items.ts'
import type { ReplyPart } from './reply.ts'
import { shownViewOf, supersededBy } from './shown-views.ts'
import { type ToolCall, understandCall } from './tool-calls.ts'

const DROPPED = '(What this showed of the page is left out here. Look again if you need it.)'
const NOT_RUN = 'CANCELLED: The turn ended before this call ran.'
const UNFINISHED = '(This turn ended before I had finished.)'
const LOOKING = '(The screenshot follows.)'

/** The instructions and the tools, which come before the messages. */
const PREAMBLE_TOKENS = 4_000
/** The rest of the context is left for the reply. */
const FULLEST = 0.8
/** Compacting costs the provider's cache, so it frees this share of the room or more. */
const FREED = 0.6
/** A server with less is of no use, and the user is told to give it more. The chat must then have room again. */
const LEAST_ROOM = 8_000

function briefOf({ result }: Reply, tool: string): string | undefined {
  const bulky = ['page', 'changes', ...((isToolName(tool) && declarationOf(tool).bulky) || [])]
  if (!Object.entries(result).some(([name, value]) => value && bulky.includes(name))) return undefined
  const dropped = Object.fromEntries([...bulky, 'diagnostics'].map((name) => [name, undefined]))
  return `${renderResult({ ...result, ...dropped }, tool)}\n${DROPPED}`
}

function answer(text: string): Item {
  return { kind: 'reply', parts: [{ type: 'text', text }] }
}

/**
 * The messages that the model gets. However a turn ends, they are a list that a server accepts. Providers cache a
 * request's start, so the list only grows, until screenshots must go or it is nearly full.
 */
export class ModelContext {
  readonly #habits: Habits
  readonly #usedIds = new Set<string>()
  #items: Item[]
  #room: number
  /** The user's present message. */
  #turnStart: Item | undefined

  constructor(history: Said[], { contextTokens, ...habits }: Habits & { contextTokens: number }) {
    this.#habits = habits
    this.#room = contextTokens * FULLEST - PREAMBLE_TOKENS
    this.#items = history.map(({ role, text }) => (role === 'user' ? { kind: 'user', text } : answer(text)))
  }

  get messages(): ModelMessage[] {
    return this.#items.flatMap((item, index) => [...this.#bridge(this.#items[index - 1], item), item]).map(messageFor)
  }

  beginTurn(text: string): void {
    this.#turnStart = { kind: 'user', text }
    this.#items.push(this.#turnStart)
  }

  addUser(text: string): void {
    this.#items.push({ kind: 'user', text })
  }

  /** Each call has a result from the start, which `addResult` fills in. */
  addReply(written: ReplyPart[]): ToolCall[] {
    const calls: ToolCall[] = []
    const parts = written.map((part) => {
      if (part.type !== 'tool-call') return part
      const call = understandCall(part, this.#usedIds)
      calls.push(call)
      return call.part
    })
    this.#items.push({ kind: 'reply', parts })
    for (const { part } of calls) this.#items.push({ kind: 'result', call: part, text: NOT_RUN })
    return calls
  }

  addResult({ part, call }: ToolCall, reply: Reply): void {
    const { result, imageData } = reply
    const results = this.#items.filter((item): item is ResultItem => item.kind === 'result')
    const view = call && shownViewOf(call, result)
    const current = results.flatMap((item) => (item.view && !item.isSuperseded ? item.view : []))
    const superseded = view ? supersededBy(view, current) : []
    for (const item of results) {
      if (item.view && superseded.includes(item.view)) item.isSuperseded = true
      if (item.call === part)
        Object.assign(item, { text: renderResult(result, part.toolName), brief: briefOf(reply, part.toolName), view })
    }
    // It goes after all of the reply's results, since nothing may come between them.
    if (result.image && imageData)
      this.#items.push({ kind: 'image', callId: part.toolCallId, mimeType: result.image.mimeType, base64: imageData })
  }

  /** Call it before each request. True if pages or turns had to go. */
  makeRoom(): boolean {
    if (this.#images.length > LIMITS.modelImages) this.#remove(this.#images.slice(0, -LIMITS.keptImages))
    return sizeOf(this.#items) > this.#room && this.#compact(this.#room)
  }

  /** For a server that has found the context full, and so has less room than was thought. False if nothing can go. */
  shrink(): boolean {
    const room = Math.min(this.#room, sizeOf(this.#items))
    if (!this.#compact(room)) return false
    this.#room = Math.min(this.#room, Math.max(room, LEAST_ROOM))
    return true
  }

  removeImages(): void {
    this.#remove(this.#images)
  }

  get #images(): Item[] {
    return this.#items.filter(({ kind }) => kind === 'image')
  }

  #compact(room: number): boolean {
    return this.#rewrite(compact(this.#items, room * (1 - FREED), this.#turnStart))
  }

  #remove(unwanted: Item[]): void {
    this.#rewrite(this.#items.filter((item) => !unwanted.includes(item)))
  }

  /** False if nothing differs. */
  #rewrite(items: Item[]): boolean {
    const firstChanged = this.#items.findIndex((item, index) => item !== items[index])
    if (firstChanged < 0) return false
    const isUnbound = (index: number): boolean => this.#habits.bindsReasoning === true && index >= firstChanged
    this.#items = items.map((item, index) => (isUnbound(index) ? withoutReasoning(item) : item))
    return true
  }

  /** Many servers refuse a user's message that does not follow an answer. */
  #bridge(before: Item | undefined, { kind }: Item): Item[] {
    if (kind === 'user') return before && before.kind !== 'reply' ? [answer(UNFINISHED)] : []
    const isBare = kind === 'image' && !this.#habits.takesUserAfterTool
    return isBare ? [answer(LOOKING)] : []
  }
}
