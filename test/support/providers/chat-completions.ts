import { bearer, type Dialect, data, inPieces, refuseUnknown, refuseUnless, type Said } from './dialect.ts'

const BODY_FIELDS = 'model messages tools tool_choice stream max_tokens temperature top_p'
const MESSAGE_FIELDS = 'role content name tool_calls tool_call_id'

const assistantsOf = ({ messages }) => messages.filter(({ role }) => role === 'assistant')

function chunk(delta: object, more: { finish_reason?: string; usage?: object } = {}) {
  const choices = [{ index: 0, delta, finish_reason: more.finish_reason ?? null }]
  return data({ id: 'c', object: 'chat.completion.chunk', created: 0, model: 'm', choices, usage: more.usage })
}

function callsInPieces({ calls }: Said) {
  return calls.flatMap(({ id, name, arguments: args }, index) => [
    { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
    ...inPieces(args).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
  ])
}

function streamOf(said: Said, thinking: object[], { calls = callsInPieces(said), hasUsage = true } = {}) {
  const { input, cached, output } = said.tokens
  const counts = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
  const usage = hasUsage ? { ...counts, prompt_tokens_details: { cached_tokens: cached } } : undefined
  const texts = inPieces(said.text).map((content) => ({ content }))
  const deltas = [{ role: 'assistant', content: '' }, ...thinking, ...texts, ...calls, ...said.deltas]
  const finish_reason = said.finishReason ?? (said.calls.length > 0 ? 'tool_calls' : 'stop')
  return {
    pieces: deltas.map((delta) => chunk(delta)),
    ending: [chunk({}, { finish_reason, usage }), 'data: [DONE]\n\n'],
  }
}

/** A server that calls its reasoning `field`, and takes no field that it does not know. */
function withReasoningIn(field: string): Dialect {
  return {
    root: '/v1',
    chatPath: /^\/v1\/chat\/completions/,
    routes: (models) => ({ '/v1/models': { data: models.map((id) => ({ id })) } }),
    keyOf: bearer,
    messagesOf: ({ messages }) => messages,
    check(body) {
      refuseUnknown(body, `${BODY_FIELDS} stream_options`)
      for (const message of body.messages) refuseUnknown(message, `${MESSAGE_FIELDS} ${field}`)
    },
    stream: (said, body) =>
      streamOf(said, said.thought ? [{ [field]: said.thought }] : [], { hasUsage: Boolean(body.stream_options) }),
    errorOf: (_status, message) => ({ error: { message } }),
    streamError: (message) => data({ error: { message } }),
  }
}

export const compatible: Dialect = withReasoningIn('reasoning_content')

/** As Groq and Cerebras are. */
export const compatibleWithReasoning: Dialect = withReasoningIn('reasoning')

/** Gemini's imitation of the API. Each step's first call is signed, and must come back so. */
export const geminiCompatible: Dialect = {
  ...compatible,
  check(body) {
    for (const { tool_calls: [first] = [] } of assistantsOf(body))
      refuseUnless(
        !first || first.extra_content?.google.thought_signature === first.id,
        'Function call is missing a thought_signature',
      )
  },
  stream(said) {
    const signed = said.calls.map(({ id, name, arguments: args }, index) => ({
      id,
      function: { name, arguments: args },
      extra_content: index === 0 ? { google: { thought_signature: id } } : undefined,
    }))
    return streamOf(said, [{ content: `<think>${said.thought ?? ''}</think>` }], { calls: [{ tool_calls: signed }] })
  },
  badKeyStatus: 400,
  errorOf: (code, message) => [{ error: { code, message } }],
}

export const deepseek: Dialect = {
  ...compatible,
  check(body) {
    compatible.check(body, {})
    const isWhole = assistantsOf(body).every(({ reasoning_content }) => typeof reasoning_content === 'string')
    refuseUnless(isWhole, 'The reasoning_content in the thinking mode must be passed back to the API.')
  },
}

export const mistral: Dialect = {
  ...compatible,
  routes: (models) => ({
    '/v1/models': {
      data: [
        ...models.map((id) => ({ id, capabilities: { function_calling: true, vision: true } })),
        { id: 'embeds', capabilities: { function_calling: false, vision: false } },
      ],
    },
  }),
  check(body) {
    refuseUnknown(body, BODY_FIELDS)
    refuseUnless(body.messages.at(-1).role !== 'assistant', 'Expected last role User or Tool')
    for (const [index, message] of body.messages.entries()) {
      refuseUnknown(message, MESSAGE_FIELDS)
      const isAfterTool = body.messages[index - 1]?.role === 'tool'
      refuseUnless(!(isAfterTool && message.role === 'user'), "Unexpected role 'user' after role 'tool'")
      for (const { id } of message.tool_calls ?? [])
        refuseUnless(/^[a-z\d]{9}$/i.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`)
    }
  },
  stream(said) {
    const thinking = { content: [{ type: 'thinking', thinking: [{ type: 'text', text: said.thought }] }] }
    const whole = said.calls.map(({ id, name, arguments: args }, index) => ({
      id,
      index,
      function: { name, arguments: args },
    }))
    return streamOf(said, said.thought ? [thinking] : [], { calls: whole.length > 0 ? [{ tool_calls: whole }] : [] })
  },
  errorOf: (_status, message) => ({ object: 'error', message, type: 'invalid_request_error', param: null, code: null }),
}

/** With Gemini behind it, whose signatures travel as `reasoning_details`. */
export const openrouter: Dialect = {
  ...compatible,
  root: '/api/v1',
  chatPath: /^\/api\/v1\/chat\/completions/,
  routes: (models) => ({
    '/api/v1/key': { data: {} },
    '/api/v1/models': {
      data: [
        ...models.map((id) => ({
          id,
          supported_parameters: ['tools'],
          architecture: { input_modalities: ['text', 'image'] },
        })),
        { id: 'embeds', supported_parameters: [] },
      ],
    },
  }),
  check(body) {
    for (const { tool_calls: [first] = [], reasoning_details = [] } of assistantsOf(body))
      refuseUnless(
        !first || reasoning_details.some(({ data }) => data === first.id),
        'Function call is missing a thought_signature',
      )
  },
  stream(said) {
    const [format, id] = ['google-gemini-v1', said.calls[0]?.id]
    const thought = {
      reasoning: said.thought,
      reasoning_details: [{ type: 'reasoning.summary', summary: said.thought, format }],
    }
    const signature = { reasoning_details: [{ type: 'reasoning.encrypted', data: id, id, format }] }
    return streamOf(said, [said.thought && thought, id && signature].filter(Boolean))
  },
  errorOf: (code, message) => ({
    error: { code, message: 'Provider returned error', metadata: { raw: JSON.stringify({ error: { message } }) } },
  }),
}
