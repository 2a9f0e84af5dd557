import { z } from 'zod'

export const providerSchema = z.enum([
  'openai',
  'anthropic',
  'gemini',
  'openrouter',
  'deepseek',
  'mistral',
  'ollama',
  'compatible',
])
export type Provider = z.infer<typeof providerSchema>

type ProviderFacts = {
  label: string
  /** The address of its API, unless the settings give another. */
  baseUrl?: string
  /** Where the user makes a key. A provider without this may need none. */
  keyPage?: string
}

export const PROVIDERS: Record<Provider, ProviderFacts> = {
  openai: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', keyPage: 'https://platform.openai.com/api-keys' },
  anthropic: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyPage: 'https://platform.claude.com/settings/keys',
  },
  gemini: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyPage: 'https://aistudio.google.com/apikey',
  },
  openrouter: { label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', keyPage: 'https://openrouter.ai/keys' },
  deepseek: {
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com',
    keyPage: 'https://platform.deepseek.com/api_keys',
  },
  mistral: { label: 'Mistral', baseUrl: 'https://api.mistral.ai/v1', keyPage: 'https://console.mistral.ai/api-keys' },
  ollama: { label: 'Ollama', baseUrl: 'http://127.0.0.1:11434' },
  compatible: { label: 'Other server' },
}
