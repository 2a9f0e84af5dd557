import { randomUUID } from 'node:crypto'
import type { JSONValue, LanguageModel } from 'ai'
import type { Provider } from '../../../../protocol/providers.ts'
import type { ModelSettings } from './address.ts'
import { describeOllamaModel } from './catalog.ts'
import type { ModelServer } from './server.ts'

/** What a provider asks of the list of messages. */
export type Habits = {
  /** A user's message may follow a tool's result. Mistral and many chat templates want an answer between them. */
  takesUserAfterTool?: true
  /** Reasoning is signed together with all that came before it, and is refused once any of that has changed. */
  bindsReasoning?: boolean
}

/** A model, ready to be asked. */
export type Connection = Habits & {
  model: LanguageModel
  providerOptions?: Record<string, Record<string, JSONValue>>
  maxOutputTokens?: number
  /** Sent with each tool. */
  strict?: false
  /** How long a context to plan for. */
  contextTokens: number
}

type Options = { baseURL: string; apiKey: string; fetch: typeof fetch }
type Wanted = { settings: ModelSettings; options: Options; server: ModelServer; signal: AbortSignal }

/** Hosted models take more, but each request pays for all of it. */
const HOSTED_TOKENS = 100_000
/** Room for several pages, in an amount of memory that a laptop has. */
const LOCAL_TOKENS = 32_768

/** Each provider's library is loaded only when it is used. */
const CONNECTORS: Record<Provider, (wanted: Wanted) => Promise<Connection>> = {
  openai: async ({ settings, options }) => ({
    model: (await import('@ai-sdk/openai')).createOpenAI(options).responses(settings.model),
    providerOptions: { openai: { store: false, promptCacheKey: randomUUID() } },
    // Unless told, this API makes every argument a required one.
    strict: false,
    takesUserAfterTool: true,
    contextTokens: HOSTED_TOKENS,
  }),
  anthropic: async ({ settings, options }) => ({
    model: (await import('@ai-sdk/anthropic')).createAnthropic(options)(settings.model),
    providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
    maxOutputTokens: 32_000,
    takesUserAfterTool: true,
    bindsReasoning: true,
    contextTokens: HOSTED_TOKENS,
  }),
  gemini: async ({ settings: { model }, options }) => ({
    model: (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model),
    // Older models refuse to be asked for their thoughts.
    providerOptions: /gemini-(?!1|2\.0)/.test(model)
      ? { google: { thinkingConfig: { includeThoughts: true } } }
      : undefined,
    takesUserAfterTool: true,
    contextTokens: HOSTED_TOKENS,
  }),
  openrouter: async ({ settings: { model }, options }) => {
    const { createOpenRouter } = await import('@openrouter/ai-sdk-provider')
    const isClaude = model.includes('anthropic/')
    return {
      model: createOpenRouter(options).chat(model, isClaude ? { cache_control: { type: 'ephemeral' } } : {}),
      bindsReasoning: isClaude,
      contextTokens: HOSTED_TOKENS,
    }
  },
  deepseek: async ({ settings, options }) => ({
    model: (await import('./compatible.ts')).compatibleModel(settings.model, options, 'reasoning_content'),
    contextTokens: HOSTED_TOKENS,
  }),
  mistral: async ({ settings, options }) => ({
    model: (await import('@ai-sdk/mistral')).createMistral(options)(settings.model),
    contextTokens: HOSTED_TOKENS,
  }),
  // Ollama's default context is too short for the tools and a page, and it drops what does not fit without a word.
  ollama: async ({ settings, options, server, signal }) => {
    const { createOllama } = await import('ollama-ai-provider-v2')
    const { thinks = false, longest = LOCAL_TOKENS } = await describeOllamaModel(server, settings.model, signal)
    const contextTokens = settings.contextTokens ?? Math.min(longest, LOCAL_TOKENS)
    return {
      model: createOllama({ ...options, baseURL: `${options.baseURL}/api` })(settings.model),
      providerOptions: { ollama: { think: thinks, options: { num_ctx: contextTokens } } },
      contextTokens,
    }
  },
  compatible: async ({ settings, options }) => ({
    model: (await import('./compatible.ts')).compatibleModel(settings.model, options),
    contextTokens: LOCAL_TOKENS,
  }),
}

/** `send` makes the model's requests. It has the key, so the libraries get none. */
export async function connect(
  server: ModelServer,
  settings: ModelSettings,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<Connection> {
  // The library prints its warnings on standard output, which belongs to native messaging.
  globalThis.AI_SDK_LOG_WARNINGS = false
  const { provider, root } = server.address
  const options = { baseURL: root, apiKey: '', fetch: send }
  const connection = await CONNECTORS[provider]({ settings, options, server, signal })
  return { ...connection, contextTokens: settings.contextTokens ?? connection.contextTokens }
}
