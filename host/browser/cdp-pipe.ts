import type { Readable, Writable } from 'node:stream'
import { z } from 'zod'
import { Emitter } from '../../protocol/emitter.ts'
import { parseJson } from '../shared/json.ts'

const answerSchema = z.object({
  id: z.number(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})

const eventSchema = z.object({ method: z.string(), params: z.unknown(), sessionId: z.string().optional() })
type CdpEvent = z.infer<typeof eventSchema>

type Pending = { resolve(result: unknown): void; reject(error: Error): void }

/** The DevTools protocol over --remote-debugging-pipe: JSON messages, each ended by a zero byte. */
export class CdpPipe {
  readonly events: Emitter<CdpEvent> = new Emitter()
  readonly #output: Writable
  readonly #pending = new Map<number, Pending>()
  #lastId = 0
  #isClosed = false

  constructor(input: Readable, output: Writable) {
    this.#output = output
    let unfinished = ''
    input.setEncoding('utf8').on('data', (text: string) => {
      const messages = text.split('\0')
      messages[0] = unfinished + messages[0]
      unfinished = messages.pop() ?? ''
      for (const message of messages) this.#receive(parseJson(message))
    })
    input.on('close', () => this.#close()).on('error', () => this.#close())
    output.on('error', () => this.#close())
  }

  send(method: string, params: Record<string, unknown> = {}, sessionId?: string): Promise<unknown> {
    if (this.#isClosed) return Promise.reject(new Error('the browser has exited'))
    const id = ++this.#lastId
    this.#output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`)
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }))
  }

  #receive(message: unknown): void {
    const event = eventSchema.safeParse(message).data
    if (event) this.events.emit(event)
    const answer = answerSchema.safeParse(message).data
    if (!answer) return
    const pending = this.#pending.get(answer.id)
    this.#pending.delete(answer.id)
    if (answer.error) pending?.reject(new Error(answer.error.message))
    else pending?.resolve(answer.result)
  }

  #close(): void {
    this.#isClosed = true
    for (const pending of this.#pending.values()) pending.reject(new Error('the browser has exited'))
    this.#pending.clear()
  }
}
