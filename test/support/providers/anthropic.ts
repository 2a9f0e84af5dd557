import { createHash } from 'node:crypto'
import { type Dialect, event, image, inPieces, refuseUnless, toolCall } from './dialect.ts'

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []))

function partsOf(content) {
  return blocksOf(content).flatMap(({ type, text, source }) => {
    if (type === 'image') return image(`data:${source.media_type};base64,${source.data}`)
    return type === 'text' ? { type, text } : []
  })
}

/** Thinking is signed together with all that came before it, but for the marks of the cache. */
function signatureAfter({ system, tools }, earlier) {
  const json = JSON.stringify([system, tools, earlier], (name, value) => (name === 'cache_control' ? undefined : value))
  return createHash('sha256').update(json).digest('hex')
}

export const anthropic: Dialect = {
  root: '/v1',
  chatPath: /^\/v1\/messages($|\?)/,
  routes: (models) => ({ '/v1/models': { data: models.map((id) => ({ id })) } }),
  keyOf: (headers) => headers['anthropic-version'] && headers['x-api-key'],
  messagesOf: ({ system, messages }) => [
    { role: 'system', content: partsOf(system) },
    ...messages.flatMap(({ role, content }) => {
      const ofType = (wanted) => blocksOf(content).filter(({ type }) => type === wanted)
      const results = ofType('tool_result').map((one) => ({
        role: 'tool',
        tool_call_id: one.tool_use_id,
        content: partsOf(one.content),
      }))
      const tool_calls = ofType('tool_use').map(({ id, name, input }) => toolCall(id, name, input))
      const isOnlyResults = results.length > 0 && partsOf(content).length === 0
      return isOnlyResults ? results : [...results, { role, content: partsOf(content), tool_calls }]
    }),
  ],
  check(body) {
    refuseUnless(body.max_tokens > 0, 'max_tokens: Field required')
    refuseUnless(body.messages[0].role === 'user', 'messages: the first message must use the "user" role')
    refuseUnless(
      JSON.stringify(body).split('"cache_control"').length <= 5,
      'A maximum of 4 blocks with cache_control may be provided',
    )
    for (const [index, { content }] of body.messages.entries()) {
      const blocks = blocksOf(content)
      refuseUnless(blocks.length > 0, 'All messages must have non-empty content')
      refuseUnless(
        !/(text|image),.*tool_result/.test(blocks.map(({ type }) => type).join()),
        'tool_result blocks must come first',
      )
      for (const { type, text, input, signature } of blocks) {
        refuseUnless(type !== 'text' || text.trim(), 'Text content blocks must contain non-whitespace text')
        refuseUnless(
          type !== 'tool_use' || input?.constructor === Object,
          'tool_use.input: Input should be a valid dictionary',
        )
        const isBound = type !== 'thinking' || signature === signatureAfter(body, body.messages.slice(0, index))
        refuseUnless(
          isBound,
          'Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
        )
      }
    }
  },
  isCached: (body) => JSON.stringify(body).includes('"cache_control"'),
  stream({ thought, text, calls, tokens, finishReason }, body) {
    const thinking = [
      { type: 'thinking_delta', thinking: thought },
      { type: 'signature_delta', signature: signatureAfter(body, body.messages) },
    ]
    const blocks = [
      thought && [{ type: 'thinking', thinking: '' }, thinking],
      text && [{ type: 'text', text: '' }, inPieces(text).map((piece) => ({ type: 'text_delta', text: piece }))],
      ...calls.map(({ id, name, arguments: args }) => [
        { type: 'tool_use', id, name, input: {} },
        inPieces(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ]),
    ].filter(Boolean)
    const usage = {
      input_tokens: tokens.input - tokens.cached,
      cache_read_input_tokens: tokens.cached,
      output_tokens: 0,
    }
    const id = `msg_${Math.random().toString(36).slice(2)}`
    const events = [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model: body.model, content: [], usage },
      },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ]
    const stop_reason = finishReason === 'length' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn'
    const ending = [
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: tokens.output } },
      { type: 'message_stop' },
    ]
    return { pieces: events.map(event), ending: ending.map(event) }
  },
  errorOf: (_status, message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  streamError: (message) => event({ type: 'error', error: { type: 'overloaded_error', message } }),
}
