import { type Dialect, image, inPieces, refuseUnless, toolCall } from './dialect.ts'

const DEFAULT_CONTEXT = 4_096
const line = (value: object) => `${JSON.stringify(value)}\n`

/** Ollama's own API. */
export const ollama: Dialect = {
  root: '',
  chatPath: /^\/api\/chat$/,
  routes: (models) => ({
    '/api/tags': {
      models: [
        ...models.map((name) => ({ name, capabilities: ['tools'] })),
        { name: 'embeds', capabilities: ['embedding'] },
      ],
    },
    '/api/show': { capabilities: ['tools', 'vision', 'thinking'], model_info: { 'qwen3.context_length': 40_960 } },
  }),
  contentType: 'application/x-ndjson',
  messagesOf: ({ messages }) =>
    messages.map(({ role, content, images = [], tool_calls = [], tool_call_id }) => ({
      role,
      tool_call_id,
      content: [{ type: 'text', text: content }, ...images.map((base64) => image(`data:image/png;base64,${base64}`))],
      tool_calls: tool_calls.map(({ id, function: { name, arguments: args } }) => toolCall(id, name, args)),
    })),
  check({ messages, tools, options: { num_ctx = DEFAULT_CONTEXT } = {} }) {
    // The real one says nothing, and drops the oldest messages.
    const text = JSON.stringify([tools, messages.map(({ images: _, ...rest }) => rest)])
    refuseUnless(text.length / 3 < num_ctx, `The start of the conversation would be lost in ${num_ctx} tokens`)
    for (const { content, images = [], tool_calls = [] } of messages) {
      refuseUnless(typeof content === 'string', 'json: cannot unmarshal into a field of type string')
      refuseUnless(
        images.every((one) => /^[\w+/]+=*$/.test(one)),
        'illegal base64 data',
      )
      refuseUnless(
        tool_calls.every((call) => typeof call.function.arguments === 'object'),
        'json: cannot unmarshal string into arguments',
      )
    }
  },
  stream({ thought, text, calls, tokens, finishReason = 'stop' }, { model, think }) {
    const say = (message, more = {}) =>
      line({
        model,
        created_at: '2026-01-01T00:00:00Z',
        done: false,
        message: { role: 'assistant', content: '', ...message },
        ...more,
      })
    const tool_calls = calls.map(({ id, name, arguments: args }) => ({
      id,
      function: { name, arguments: JSON.parse(args) },
    }))
    const messages = [
      thought && think && { thinking: thought },
      ...inPieces(text).map((content) => ({ content })),
      { tool_calls },
    ]
    const counts = { prompt_eval_count: tokens.input, eval_count: tokens.output }
    return {
      pieces: messages.filter(Boolean).map((one) => say(one)),
      ending: [say({}, { done: true, done_reason: finishReason, ...counts })],
    }
  },
  errorOf: (_status, error) => ({ error }),
  streamError: (error) => line({ error }),
}
