import { z } from 'zod'
import type { Provider } from '../../../../protocol/providers.ts'
import { isLoopbackHost } from '../../../../protocol/urls.ts'
import type { ModelSettings } from './address.ts'
import type { ModelServer } from './server.ts'

/** What a provider says of a model. Whatever it does not say is undefined. */
export type ModelFacts = { id: string; hasTools?: boolean; hasVision?: boolean; thinks?: boolean; longest?: number }

type Listing = { path: string; schema: z.ZodType<ModelFacts[]> }

/** OpenAI's and Google's lists do not say what a model is for, so its name has to. */
const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|image|moderation|realtime|audio|transcribe|sora|davinci|babbage|search|gpt-3\.5-turbo-instruct/
const OPENAI_WITHOUT_VISION = /^(gpt-3\.5|gpt-4(-\d|$)|o[13]-mini|gpt-oss)/

/** OpenAI's list, with what OpenRouter and Mistral add to it. */
const commonList = z
  .object({
    data: z.array(
      z.object({
        id: z.string(),
        created: z.number().catch(0),
        supported_parameters: z.array(z.string()).optional().catch(undefined),
        architecture: z
          .object({ input_modalities: z.array(z.string()) })
          .optional()
          .catch(undefined),
        capabilities: z.object({ function_calling: z.boolean(), vision: z.boolean() }).optional().catch(undefined),
      }),
    ),
  })
  .transform(({ data }) =>
    data
      .sort((one, other) => other.created - one.created)
      .map(({ id, supported_parameters, architecture, capabilities }) => ({
        id,
        hasTools: supported_parameters?.includes('tools') ?? capabilities?.function_calling,
        hasVision: architecture?.input_modalities.includes('image') ?? capabilities?.vision,
      })),
  )

const geminiList = z
  .object({ models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()) })) })
  .transform(({ models }) =>
    models.map(({ name, supportedGenerationMethods }) => ({
      id: name.replace(/^models\//, ''),
      hasTools: supportedGenerationMethods.includes('generateContent') && !NOT_FOR_CHAT.test(name),
    })),
  )

const ollamaList = z
  .object({ models: z.array(z.object({ name: z.string(), capabilities: z.array(z.string()).optional() })) })
  .transform(({ models }) =>
    models.map(({ name, capabilities }) => ({ id: name, hasTools: capabilities?.includes('tools') })),
  )

const ollamaModel = z.object({
  capabilities: z.array(z.string()).default([]),
  model_info: z.record(z.string(), z.unknown()).default({}),
})

const LISTINGS: Partial<Record<Provider, Listing>> = {
  openai: { path: '/models', schema: commonList.transform((all) => all.filter(({ id }) => !NOT_FOR_CHAT.test(id))) },
  anthropic: { path: '/models?limit=1000', schema: commonList },
  gemini: { path: '/models?pageSize=1000', schema: geminiList },
  ollama: { path: '/api/tags', schema: ollamaList },
}

function allModels(server: ModelServer, signal: AbortSignal): Promise<ModelFacts[]> {
  const { path, schema } = LISTINGS[server.address.provider] ?? { path: '/models', schema: commonList }
  return server.ask<ModelFacts[]>(path, schema, signal)
}

/** The names of the server's models, without those that are known to call no tools. */
export async function listModels(server: ModelServer, signal: AbortSignal): Promise<string[]> {
  // OpenRouter shows its list to anyone, so that would pass a wrong key.
  if (server.address.provider === 'openrouter') await server.ask('/key', z.unknown(), signal)
  const usable = (await allModels(server, signal)).filter(({ hasTools }) => hasTools !== false)
  return [...new Set(usable.map(({ id }) => id))]
}

export async function describeOllamaModel(server: ModelServer, id: string, signal: AbortSignal): Promise<ModelFacts> {
  // Behind an OpenAI-compatible address, Ollama's own API is one step up.
  const path = server.address.root.endsWith('/v1') ? '/../api/show' : '/api/show'
  const { capabilities, model_info } = await server.ask(path, ollamaModel, signal, { model: id })
  const [, longest] = Object.entries(model_info).find(([name]) => /^[^.]+\.context_length$/.test(name)) ?? []
  return {
    id,
    hasVision: capabilities.includes('vision'),
    thinks: capabilities.includes('thinking'),
    longest: z.number().safeParse(longest).data,
  }
}

/** From the settings, else from what the provider says of the model. Unknown means no. */
export async function takesImages(
  server: ModelServer,
  { model, vision }: ModelSettings,
  signal: AbortSignal,
): Promise<boolean> {
  const { provider, root } = server.address
  if (vision !== undefined) return vision
  if (provider === 'anthropic' || provider === 'gemini') return true
  if (provider === 'openai') return !OPENAI_WITHOUT_VISION.test(model)
  // A server on this computer may be Ollama behind its compatible address.
  const mayBeOllama = provider === 'compatible' && isLoopbackHost(new URL(root).hostname)
  const facts =
    provider === 'ollama' || mayBeOllama
      ? describeOllamaModel(server, model, signal)
      : allModels(server, signal).then((all) => all.find(({ id }) => id === model))
  return (await facts.catch(() => undefined))?.hasVision ?? false
}
