import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModel } from 'ai'
import { z } from 'zod'

type Options = { baseURL: string; fetch: typeof fetch }
type ReasoningField = 'reasoning' | 'reasoning_content'

const deltasSchema = z.object({ choices: z.array(z.object({ delta: z.record(z.string(), z.unknown()) })) })
const bodySchema = z.looseObject({
  messages: z.array(z.looseObject({ role: z.string(), reasoning_content: z.string().optional() })),
})

function reasoningFieldOf(chunk: unknown): ReasoningField | undefined {
  const delta = deltasSchema.safeParse(chunk).data?.choices[0]?.delta
  return (['reasoning_content', 'reasoning'] as const).find((field) => delta?.[field])
}

/**
 * A model behind Chat Completions. Such servers refuse fields that they do not know, so reasoning goes back under the
 * name by which it came. Those that call it `reasoning_content`, as DeepSeek does, want it on every answer.
 */
export function compatibleModel(model: string, options: Options, knownField?: ReasoningField): LanguageModel {
  let field = knownField
  let asksForUsage = true

  const adapted = (written: unknown): string => {
    const body = bodySchema.parse(JSON.parse(String(written)))
    const messages = body.messages.map(({ reasoning_content: text, ...message }) => {
      if (message.role !== 'assistant' || !field) return message
      return { ...message, [field]: field === 'reasoning_content' ? (text ?? '') : text }
    })
    return JSON.stringify({ ...body, messages, stream_options: asksForUsage ? { include_usage: true } : undefined })
  }

  // A refusal that names one of these fields says what this server wants, and the request goes again.
  const send: typeof fetch = async (url, init) => {
    const response = await options.fetch(url, { ...init, body: adapted(init?.body) })
    const refusal = response.ok ? '' : await response.clone().text()
    if (asksForUsage && refusal.includes('stream_options')) asksForUsage = false
    else if (!field && refusal.includes('reasoning_content')) field = 'reasoning_content'
    else return response
    return send(url, init)
  }

  return createOpenAICompatible({
    // The library stores Gemini's signatures under the provider's name, and sends back only those under this one.
    name: 'google',
    baseURL: options.baseURL,
    fetch: send,
    metadataExtractor: {
      extractMetadata: async () => undefined,
      createStreamExtractor: () => ({
        processChunk: (chunk) => {
          field ??= reasoningFieldOf(chunk)
        },
        buildMetadata: () => undefined,
      }),
    },
  })(model)
}
