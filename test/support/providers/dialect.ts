type Part = { type: string; text?: string; image_url?: { url: string } }

/** A message in the form of Chat Completions, whichever API it came by. */
export type ModelMessage = {
  role: string
  content: string | Part[] | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

type Call = { id: string; name: string; arguments: string }

/** What the model says, with the tokens that the server counts. */
export type Said = {
  thought?: string
  text: string
  calls: Call[]
  deltas: object[]
  finishReason?: string
  tokens: { input: number; cached: number; output: number }
}

/** One provider's API, as strict as its documentation says that the real one is. */
export type Dialect = {
  /** The path that goes into an agent's address. */
  root: string
  chatPath: RegExp
  /** Where a client may also look, by path. */
  routes(models: string[]): Record<string, object>
  keyOf?(headers): string | undefined
  /** The status for a wrong key, if it is not 401. */
  badKeyStatus?: number
  contentType?: string
  messagesOf(body): ModelMessage[]
  /** Throws the words with which the request is refused. */
  check(body, headers): void
  /** Whether the request would use a cache, where that has to be asked for. */
  isCached?(body): boolean
  /** The pieces of the response: those that say something, and those that end it. */
  stream(said: Said, body): { pieces: string[]; ending: string[] }
  errorOf(status: number, message: string): unknown
  /** An error after the response has begun. */
  streamError(message: string): string
}

export function refuseUnless(condition: unknown, words: string) {
  if (!condition) throw new Error(words)
}

export function refuseUnknown(object: object, known: string) {
  const unknown = Object.keys(object).find((name) => !known.split(' ').includes(name))
  refuseUnless(!unknown, `Unknown field: ${unknown}`)
}

/** Every API wants each call answered, in order, before anything else is said. */
export function checkPairing(messages: ModelMessage[]) {
  let open: string[] = []
  for (const { role, tool_call_id, tool_calls = [] } of [...messages, { role: 'end', content: '' }]) {
    if (role === 'tool') refuseUnless(open.shift() === tool_call_id, `No call has the ID ${tool_call_id}`)
    if (role === 'tool') continue
    refuseUnless(open.length === 0, `Call ${open[0]} has no result`)
    for (const call of tool_calls) JSON.parse(call.function.arguments)
    open = tool_calls.map(({ id }) => id)
  }
}

export const inPieces = (text = '') => text.match(/.{1,12}/gsu) ?? []
export const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`
export const event = (value: { type: string }) => `event: ${value.type}\n${data(value)}`
export const image = (url: string) => ({ type: 'image_url', image_url: { url } })
export const bearer = ({ authorization }) => authorization?.replace('Bearer ', '')
export const toolCall = (id: string, name: string, args: unknown) => ({
  id,
  function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
})
