import { type Dialect, data, image, inPieces, refuseUnless, toolCall } from './dialect.ts'

const SIGNATURE = 'c2lnbmVk'

const having = (parts, field) => parts.filter((part) => field in part)

function partsOf(parts = []) {
  return parts.flatMap(({ text, thought, inlineData, functionResponse }) => {
    if (functionResponse) return partsOf(functionResponse.parts)
    if (inlineData) return image(`data:${inlineData.mimeType};base64,${inlineData.data}`)
    return text === undefined || thought ? [] : { type: 'text', text }
  })
}

/** Its calls need no IDs, and are matched to their results by name and order. */
export const gemini: Dialect = {
  root: '/v1beta',
  chatPath: /^\/v1beta\/models\/[^/]+:streamGenerateContent\?alt=sse/,
  routes: (models) => ({
    '/v1beta/models': {
      models: [
        ...models.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ['generateContent'] })),
        { name: 'models/embeds', supportedGenerationMethods: ['embedContent'] },
      ],
    },
  }),
  keyOf: (headers) => headers['x-goog-api-key'],
  badKeyStatus: 400,
  messagesOf: ({ systemInstruction, contents }) => [
    { role: 'system', content: partsOf(systemInstruction?.parts) },
    ...contents.flatMap(({ role, parts }) => {
      const results = having(parts, 'functionResponse').map(({ functionResponse: { name, response } }) => ({
        role: 'tool',
        tool_call_id: name,
        content: response.content ?? response.output ?? response.error,
      }))
      const tool_calls = having(parts, 'functionCall').map(({ functionCall: { name, args } }) =>
        toolCall(name, name, args),
      )
      const message = { role: role === 'model' ? 'assistant' : role, content: partsOf(parts), tool_calls }
      return results.length > 0 && message.content.length === 0 ? results : [...results, message]
    }),
  ],
  check({ contents, tools = [] }) {
    for (const { parameters } of tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations)) {
      refuseUnless(
        !/"(additionalProperties|\$schema)"/.test(JSON.stringify(parameters ?? {})),
        'Unknown name in a schema',
      )
      refuseUnless(
        !parameters || Object.keys(parameters.properties ?? {}).length > 0,
        'properties: should be non-empty for OBJECT type',
      )
    }
    const turnStart = contents.findLastIndex(({ role, parts }) => role === 'user' && having(parts, 'text').length > 0)
    for (const [index, { parts }] of contents.entries()) {
      refuseUnless(parts.length > 0, 'contents.parts must not be empty')
      const calls = having(parts, 'functionCall')
      if (calls.length === 0) continue
      refuseUnless(
        contents[index - 1]?.role === 'user',
        'A function call turn must come after a user turn or a function response turn',
      )
      const answered = having(contents[index + 1]?.parts ?? [], 'functionResponse')
      refuseUnless(
        answered.length === calls.length,
        'The number of function response parts must equal that of function call parts',
      )
      refuseUnless(
        index < turnStart || calls[0].thoughtSignature === SIGNATURE,
        'Function call is missing a thought_signature',
      )
    }
  },
  stream({ thought, text, calls, tokens, finishReason }) {
    const called = calls.map(({ name, arguments: args }, index) => ({
      functionCall: { name, args: JSON.parse(args) },
      thoughtSignature: index === 0 ? SIGNATURE : undefined,
    }))
    const chunks = [
      thought ? [{ text: thought, thought: true }] : [],
      ...inPieces(text).map((piece) => [{ text: piece }]),
      called,
    ]
    const usageMetadata = {
      promptTokenCount: tokens.input,
      cachedContentTokenCount: tokens.cached,
      candidatesTokenCount: tokens.output,
      totalTokenCount: tokens.input + tokens.output,
    }
    const last = {
      content: { role: 'model', parts: [{ text: '' }] },
      finishReason: finishReason === 'length' ? 'MAX_TOKENS' : 'STOP',
    }
    return {
      pieces: chunks
        .filter(({ length }) => length > 0)
        .map((parts) => data({ candidates: [{ content: { role: 'model', parts } }] })),
      ending: [data({ candidates: [last], usageMetadata })],
    }
  },
  errorOf: (code, message) => ({ error: { code, message, status: 'INVALID_ARGUMENT' } }),
  streamError: (message) => data({ error: { code: 503, message, status: 'UNAVAILABLE' } }),
}
