import { z } from 'zod'
import { describeError, ToolError } from './errors.ts'
import { errorSchema } from './result.ts'

/** What one side offers. A method without a `result` is a notification. */
export type Methods = Record<string, { params: z.ZodType; result?: z.ZodType }>

type Params<M extends Methods, Name extends keyof M> = z.infer<M[Name]['params']>
type Answer<M extends Methods, Name extends keyof M> = M[Name] extends { result: z.ZodType }
  ? z.infer<M[Name]['result']>
  : undefined

/** `signal` aborts when the caller cancels or the link closes. */
export type Handlers<M extends Methods> = {
  [Name in keyof M]: M[Name] extends { result: z.ZodType }
    ? (params: Params<M, Name>, signal: AbortSignal) => Answer<M, Name> | Promise<Answer<M, Name>>
    : (params: Params<M, Name>) => unknown
}

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('request'), id: z.number(), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('notice'), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('cancel'), id: z.number() }),
  z.object({ type: z.literal('answer'), id: z.number(), result: z.unknown() }),
  z.object({ type: z.literal('refusal'), id: z.number(), error: errorSchema }),
])
export type Message = z.infer<typeof messageSchema>

const SKEW = 'The parts may be of different versions: run `tabreins setup` from the newest, and restart the client.'

type Pending = { resolve(result: unknown): void; reject(error: Error): void }

type PeerOptions<Local extends Methods, Remote extends Methods> = {
  local: Local
  remote: Remote
  handlers: Handlers<Local>
  send(message: Message): void
  /** Hears of each failure that has nobody to answer to. `method` is given only if it is one of `local`. */
  onError?(error: unknown, method?: string): void
}

function notUnderstood(): ToolError {
  return new ToolError('INVALID_ARGUMENT', `The other side did not understand a message. ${SKEW}`)
}

/**
 * One end of a link, over any transport that carries JSON. Everything that arrives is validated. Cancelling asks the
 * other side to stop and still waits for its answer, because only that answer says how far the work got.
 */
export class Peer<Local extends Methods, Remote extends Methods> {
  readonly #local: Local
  readonly #remote: Remote
  readonly #handlers: Handlers<Local>
  readonly #send: (message: Message) => void
  readonly #onError: PeerOptions<Local, Remote>['onError']
  readonly #pending = new Map<number, Pending>()
  readonly #serving = new Map<number, AbortController>()
  #lastId = 0
  #closedWith: Error | undefined

  constructor(options: PeerOptions<Local, Remote>) {
    this.#local = options.local
    this.#remote = options.remote
    this.#handlers = options.handlers
    this.#send = options.send
    this.#onError = options.onError
  }

  async request<Name extends keyof Remote & string>(
    method: Name,
    params: Params<Remote, Name>,
    signal?: AbortSignal,
  ): Promise<Answer<Remote, Name>> {
    if (this.#closedWith) throw this.#closedWith
    const id = ++this.#lastId
    const cancel = (): void => this.#post({ type: 'cancel', id })
    try {
      const result = await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject })
        this.#post({ type: 'request', id, method, params })
        if (signal?.aborted) cancel()
        else signal?.addEventListener('abort', cancel, { once: true })
      })
      const answer = this.#remote[method]?.result?.safeParse(result)
      if (answer?.error) {
        throw new ToolError(
          'INTERNAL',
          `The answer to "${method}" could not be read (${answer.error.issues[0]?.message}), and the work may be done. ${SKEW}`,
        )
      }
      return answer?.data as Answer<Remote, Name>
    } finally {
      this.#pending.delete(id)
      signal?.removeEventListener('abort', cancel)
    }
  }

  notify<Name extends keyof Remote & string>(method: Name, params: Params<Remote, Name>): void {
    this.#post({ type: 'notice', method, params })
  }

  /** Takes whatever the transport delivered. A malformed message, or a notification that fails, goes to `onError`. */
  receive(raw: unknown): void {
    const message = messageSchema.safeParse(raw).data
    if (this.#closedWith) return
    switch (message?.type) {
      case undefined:
        this.#onError?.(notUnderstood())
        break
      case 'request':
        void this.#serve(message.id, message.method, message.params)
        break
      case 'notice':
        this.#handle(message.method, message.params).catch((error: unknown) =>
          this.#onError?.(error, Object.hasOwn(this.#local, message.method) ? message.method : undefined),
        )
        break
      case 'cancel':
        this.#serving.get(message.id)?.abort(new ToolError('CANCELLED', 'The call was cancelled.'))
        break
      case 'answer':
        this.#pending.get(message.id)?.resolve(message.result)
        break
      case 'refusal': {
        const { code, message: text, ...details } = message.error
        this.#pending.get(message.id)?.reject(new ToolError(code, text, details))
      }
    }
  }

  /** Fails every request still waiting, and aborts every one being served, with `reason`. */
  close(reason: Error): void {
    this.#closedWith ??= reason
    for (const pending of this.#pending.values()) pending.reject(reason)
    for (const serving of this.#serving.values()) serving.abort(reason)
  }

  #post(message: Message): void {
    if (!this.#closedWith) this.#send(message)
  }

  async #serve(id: number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController()
    this.#serving.set(id, controller)
    try {
      this.#post({ type: 'answer', id, result: (await this.#handle(method, params, controller.signal)) ?? null })
    } catch (error) {
      this.#post({ type: 'refusal', id, error: describeError(error) })
    } finally {
      this.#serving.delete(id)
    }
  }

  async #handle(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const declared =
      Object.hasOwn(this.#local, method) && Object.hasOwn(this.#handlers, method) ? this.#local[method] : undefined
    const parsed = Boolean(declared?.result) === Boolean(signal) ? declared?.params.safeParse(params) : undefined
    if (!parsed?.success) throw notUnderstood()
    const handler = this.#handlers[method] as (params: unknown, signal?: AbortSignal) => unknown
    return handler(parsed.data, signal)
  }
}
