import { bearer, type Dialect, event, image, inPieces, refuseUnless, toolCall } from './dialect.ts'

function partsOf(content) {
  if (typeof content === 'string') return content
  return content.map(({ text, image_url }) => (image_url ? image(image_url) : { type: 'text', text }))
}

/** OpenAI's Responses API. Its newer models take tools by no other. */
export const openai: Dialect = {
  root: '/v1',
  chatPath: /^\/v1\/responses/,
  routes: (models) => ({ '/v1/models': { data: [...models, 'text-embedding-3'].map((id) => ({ id })) } }),
  keyOf: bearer,
  messagesOf({ input }) {
    const messages = []
    for (const { type, role, content, call_id, name, arguments: args, output } of input) {
      if (role) messages.push({ role: role === 'developer' ? 'system' : role, content: partsOf(content ?? '') })
      if (type === 'function_call_output')
        messages.push({ role: 'tool', tool_call_id: call_id, content: partsOf(output) })
      if (type !== 'function_call') continue
      if (messages.at(-1).role !== 'assistant') messages.push({ role: 'assistant', content: '' })
      messages.at(-1).tool_calls = [...(messages.at(-1).tool_calls ?? []), toolCall(call_id, name, args)]
    }
    return messages
  },
  check({ input, tools = [], store }) {
    for (const { type, id, encrypted_content } of input) {
      const needsStorage = type === 'item_reference' || (type === 'reasoning' && !encrypted_content)
      refuseUnless(
        store !== false || !needsStorage,
        `Item with id '${id}' not found. Items are not persisted when store is false.`,
      )
    }
    // Left out, strict is taken for true.
    for (const { name, strict, parameters } of tools.filter(({ type }) => type === 'function')) {
      const isAllRequired = Object.keys(parameters.properties ?? {}).every((key) => parameters.required?.includes(key))
      refuseUnless(
        strict === false || isAllRequired,
        `Invalid schema for function '${name}': 'required' must include every key.`,
      )
    }
  },
  stream({ thought, text, calls, tokens, finishReason }, { include = [] }) {
    const unique = Math.random().toString(36).slice(2)
    const events = [{ type: 'response.created', response: { id: 'resp', created_at: 0, model: 'm' } }]
    let output_index = 0
    const add = (item, empty, deltas) => {
      const where = { output_index: output_index++, item_id: item.id }
      events.push({ type: 'response.output_item.added', ...where, item: { ...item, ...empty } })
      events.push(...deltas.map((delta) => ({ ...delta, ...where })))
      events.push({ type: 'response.output_item.done', ...where, item })
    }
    if (thought) {
      const encrypted_content = include.includes('reasoning.encrypted_content') ? `sealed ${thought}` : null
      const item = {
        type: 'reasoning',
        id: `rs_${unique}`,
        encrypted_content,
        summary: [{ type: 'summary_text', text: thought }],
      }
      add(item, { summary: [] }, [{ type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: thought }])
    }
    if (text) {
      const item = { type: 'message', id: `msg_${unique}`, role: 'assistant', content: [{ type: 'output_text', text }] }
      add(
        item,
        { content: [] },
        inPieces(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      )
    }
    for (const { id, name, arguments: args } of calls) {
      const [namespace, own] = name.includes('/') ? name.split('/') : [undefined, name]
      const item = {
        type: 'function_call',
        id: `fc_${id}`,
        call_id: id,
        namespace,
        name: own,
        arguments: args,
        status: 'completed',
      }
      add(item, { arguments: '' }, [{ type: 'response.function_call_arguments.delta', delta: args }])
    }
    const usage = {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: tokens.cached },
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
    }
    const incomplete_details = finishReason === 'length' ? { reason: 'max_output_tokens' } : undefined
    const type = incomplete_details ? 'response.incomplete' : 'response.completed'
    return { pieces: events.map(event), ending: [event({ type, response: { id: 'resp', usage, incomplete_details } })] }
  },
  errorOf: (_status, message) => ({ error: { message, type: 'invalid_request_error' } }),
  streamError: (message) =>
    event({ type: 'error', sequence_number: 9, error: { type: 'error', code: 'error', message } }),
}
