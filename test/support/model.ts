import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { compatible } from './providers/chat-completions.ts'
import { checkPairing, type Dialect, type ModelMessage } from './providers/dialect.ts'
import { until } from './until.ts'

export type ModelAnswer = {
  thought?: string
  text?: string
  /** Each a tool's name and its arguments. A string is sent as it is. */
  calls?: [name: string, args?: object | string][]
  /** Raw deltas, sent after the above. */
  deltas?: object[]
  finishReason?: string
  /** After sending the above: stay silent, cut the connection, close it with no finish reason, or send `error`. */
  end?: 'hang' | 'drop' | 'close' | 'error'
  /** Fail with this status, and `error` as the message, or `body` as it is. */
  status?: number
  error?: string
  body?: string
  headers?: Record<string, string>
}
type Answer = string | ModelAnswer
/** A string is a plain answer. A function may wait, to hold the answer back. */
export type ModelStep = Answer | ((request: ModelRequest) => Answer | Promise<Answer>)

function textOf({ content }: ModelMessage) {
  return Array.isArray(content) ? content.map(({ text = '' }) => text).join('') : (content ?? '')
}

export class ModelRequest {
  /** The client hung up before the answer was complete. */
  isAborted = false
  readonly headers: IncomingHttpHeaders
  readonly url: string
  /** As it was sent. */
  readonly body
  readonly messages: ModelMessage[]

  constructor({ headers, url }: IncomingMessage, body: object, messages: ModelMessage[]) {
    this.headers = headers
    this.url = url
    this.body = body
    this.messages = messages
  }

  /** The text of every message. */
  get text() {
    return this.messages.map(textOf).join('\n')
  }

  /** The text of the last message: the prompt, or a tool's result. */
  get last() {
    return textOf(this.messages.at(-1))
  }

  get results() {
    return this.messages.filter(({ role }) => role === 'tool').map(textOf)
  }

  get images() {
    const parts = this.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []))
    return parts.flatMap(({ image_url }) => image_url?.url ?? image_url ?? [])
  }

  /** The tab that the latest prompt calls "this page". */
  get thisPage() {
    return [...this.text.matchAll(/"This page" (?:is|was) tab (\w+)/g)].at(-1)?.[1]
  }
}

/** A server on loopback that answers each request with the next step of a script. It is OpenAI-compatible by default. */
export class Model {
  /** Every request for a completion so far. */
  readonly requests: ModelRequest[] = []
  /** Every other request. */
  readonly lookups: IncomingMessage[] = []
  /** What Ollama's `/api/show` says of the model. Without them there is no such route. */
  capabilities: string[] | undefined
  /** Answers once the script has run out. Without it, that is an error. */
  otherwise: ModelStep | undefined
  /** With this, every other key is refused. */
  key: string | undefined
  models = ['scripted']
  readonly #dialect: Dialect
  readonly #steps: ModelStep[] = []
  #callCount = 0
  readonly #server = createServer((request, response) => this.handle(request, response))

  constructor(dialect: Dialect) {
    this.#dialect = dialect
  }

  static async start(dialect = compatible) {
    const model = new Model(dialect)
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    return model
  }

  get origin() {
    return `http://127.0.0.1:${this.#server.address().port}`
  }

  get baseUrl() {
    return this.origin + this.#dialect.root
  }

  /** An entry for `agents` in the settings. */
  settings(more: object = {}) {
    return { baseUrl: this.baseUrl, model: 'scripted', ...more }
  }

  /** Adds steps to the script. */
  script(...steps: ModelStep[]) {
    this.#steps.push(...steps)
  }

  /** Waits for the request with this number, counted from 1. */
  request(number: number) {
    return until(`request ${number} to the model`, () => this.requests[number - 1])
  }

  /** Forgets the script and the requests, for the next test. */
  reset() {
    for (const list of [this.#steps, this.requests, this.lookups]) list.length = 0
    this.capabilities = undefined
    this.otherwise = undefined
  }

  async close() {
    const closed = once(this.#server.close(), 'close')
    this.#server.closeAllConnections()
    await closed
  }

  handle(incoming: IncomingMessage, response: ServerResponse) {
    this.#answer(incoming, response).catch((error) => this.#refuse({ status: 400, error: error.message }, response))
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse) {
    const dialect = this.#dialect
    const isChat = dialect.chatPath.test(incoming.url)
    if (!isChat) this.lookups.push(incoming)
    if (this.key && dialect.keyOf?.(incoming.headers) !== this.key)
      return this.#refuse({ status: dialect.badKeyStatus ?? 401, error: 'API key not valid.' }, response)
    if (!isChat) {
      const { capabilities } = this
      const routes = { ...dialect.routes(this.models), ...(capabilities && { '/api/show': { capabilities } }) }
      const found = routes[incoming.url.split('?')[0]]
      return found ? response.end(JSON.stringify(found)) : response.writeHead(404).end('404 page not found')
    }
    const body = await json(incoming)
    const request = new ModelRequest(incoming, body, dialect.messagesOf(body))
    response.on('close', () => {
      request.isAborted = !response.writableEnded
    })
    const tokens = this.#tokensOf(request)
    this.requests.push(request)
    checkPairing(request.messages)
    dialect.check(body, incoming.headers)
    const step = this.#steps.shift() ?? this.otherwise ?? { status: 400, error: 'The script has run out' }
    const given = typeof step === 'function' ? await step(request) : step
    const answer = typeof given === 'string' ? { text: given } : given
    return answer.status ? this.#refuse(answer, response) : this.#stream(answer, { body, tokens }, response)
  }

  /** Each request costs 1,000 tokens. 900 of them are cached if it starts with the whole of the one before. */
  #tokensOf({ body, messages }: ModelRequest) {
    const before = this.requests.at(-1)?.messages
    const hasGrown = before && JSON.stringify(messages.slice(0, before.length)) === JSON.stringify(before)
    return { input: 1_000, cached: hasGrown && (this.#dialect.isCached?.(body) ?? true) ? 900 : 0, output: 20 }
  }

  #refuse({ status, error = 'Scripted failure', body, headers }: ModelAnswer, response: ServerResponse) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    response.end(body ?? JSON.stringify(this.#dialect.errorOf(status, error)))
  }

  #stream(
    { text = '', calls = [], deltas = [], end, ...answer }: ModelAnswer,
    { body, tokens },
    response: ServerResponse,
  ) {
    const written = calls.map(([name, args = {}]) => ({
      id: `call${`${++this.#callCount}`.padStart(5, '0')}`,
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    }))
    const { pieces, ending } = this.#dialect.stream({ ...answer, text, calls: written, deltas, tokens }, body)
    response.writeHead(200, { 'content-type': this.#dialect.contentType ?? 'text/event-stream' })
    for (const piece of pieces) response.write(piece)
    if (end === 'drop') response.write('\n', () => response.destroy())
    else if (end === 'error') response.end(this.#dialect.streamError(answer.error))
    else if (end !== 'hang') response.end(end === 'close' ? '' : ending.join(''))
  }
}
