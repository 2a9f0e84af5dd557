import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { until } from './until.ts'

type Part = { type: string; text?: string; image_url?: { url: string } }
export type ModelMessage = {
  role: string
  content: string | Part[] | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export type ModelAnswer = {
  thought?: string
  text?: string
  /** Each a tool's name and its arguments. A string is sent as it is. */
  calls?: [name: string, args?: object | string][]
  /** Raw deltas, sent after the above. */
  deltas?: object[]
  finishReason?: string
  /** After sending the above: stay silent, or cut the connection. */
  end?: 'hang' | 'drop'
  /** Fail with this status, and `error` as the message. */
  status?: number
  error?: string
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
  readonly body: { model: string; messages: ModelMessage[]; tools?: { function: { name: string } }[] }

  constructor(headers: IncomingHttpHeaders, body: ModelRequest['body']) {
    this.headers = headers
    this.body = body
  }

  get messages() {
    return this.body.messages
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
    return parts.flatMap(({ image_url }) => image_url?.url ?? [])
  }

  /** The tab that the latest prompt calls "this page". */
  get thisPage() {
    return [...this.text.matchAll(/"This page" (?:is|was) tab (\w+)/g)].at(-1)?.[1]
  }
}

/** What a strict server refuses: a call without its result, a result without its call, arguments that are not JSON. */
function checkMessages(messages: ModelMessage[]) {
  let open: string[] = []
  for (const { role, tool_call_id, tool_calls = [] } of [...messages, { role: 'end', content: '' }]) {
    if (role === 'tool' && open.shift() !== tool_call_id) throw new Error(`No call has the ID ${tool_call_id}`)
    if (role === 'tool') continue
    if (open.length > 0) throw new Error(`Call ${open[0]} has no result`)
    for (const call of tool_calls) JSON.parse(call.function.arguments)
    open = tool_calls.map(({ id }) => id)
  }
}

/** An OpenAI-compatible server on loopback that answers each request with the next step of a script. */
export class Model {
  /** Every request for a completion so far. */
  readonly requests: ModelRequest[] = []
  /** What Ollama's `/api/show` says of the model. Without them there is no such route. */
  capabilities: string[] | undefined
  /** Answers once the script has run out. Without it, that is an error. */
  otherwise: ModelStep | undefined
  readonly #steps: ModelStep[] = []
  #callCount = 0
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => this.#send({ status: 400, error: String(error) }, response))
  })

  static async start() {
    const model = new Model()
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    return model
  }

  get baseUrl() {
    return `http://127.0.0.1:${this.#server.address().port}/v1`
  }

  /** An entry for `agents` in the settings. */
  settings(more: { apiKey?: string; vision?: boolean } = {}) {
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
    this.#steps.length = 0
    this.requests.length = 0
    this.capabilities = undefined
    this.otherwise = undefined
  }

  async close() {
    const closed = once(this.#server.close(), 'close')
    this.#server.closeAllConnections()
    await closed
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse) {
    const { capabilities } = this
    if (incoming.url === '/api/show' && capabilities) return response.end(JSON.stringify({ capabilities }))
    if (incoming.url !== '/v1/chat/completions') return response.writeHead(404).end('404 page not found')
    const request = new ModelRequest(incoming.headers, await json(incoming))
    response.on('close', () => {
      request.isAborted = !response.writableEnded
    })
    this.requests.push(request)
    checkMessages(request.messages)
    const step = this.#steps.shift() ?? this.otherwise ?? { status: 400, error: 'The script has run out' }
    const answer = typeof step === 'function' ? await step(request) : step
    return this.#send(typeof answer === 'string' ? { text: answer } : answer, response)
  }

  #send(answer: ModelAnswer, response: ServerResponse) {
    const { status, error = 'Scripted failure', headers, calls, end } = answer
    if (status) {
      response.writeHead(status, { 'content-type': 'application/json', ...headers })
      return response.end(JSON.stringify({ error: { message: error } }))
    }
    const send = (delta: object, finish_reason: string | null = null) => {
      const choices = [{ index: 0, delta, finish_reason }]
      const chunk = { id: 'scripted', object: 'chat.completion.chunk', created: 0, model: 'scripted', choices }
      response.write(`data: ${JSON.stringify(chunk)}\n\n`)
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const delta of this.#deltasOf(answer)) send(delta)
    if (end === 'drop') return response.write('\n', () => response.destroy())
    if (end === 'hang') return undefined
    send({}, answer.finishReason ?? (calls ? 'tool_calls' : 'stop'))
    return response.end('data: [DONE]\n\n')
  }

  *#deltasOf({ thought, text = '', calls = [], deltas = [] }: ModelAnswer) {
    yield { role: 'assistant', content: '' }
    if (thought) yield { reasoning_content: thought }
    for (const content of text.match(/.{1,12}/gsu) ?? []) yield { content }
    for (const [index, [name, args = {}]] of calls.entries()) {
      const id = `call_${++this.#callCount}`
      yield { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }
      const written = typeof args === 'string' ? args : JSON.stringify(args)
      for (const piece of written.match(/.{1,12}/gsu) ?? [])
        yield { tool_calls: [{ index, function: { arguments: piece } }] }
    }
    yield* deltas
  }
}
