import { PROVIDERS, type Provider, providerSchema } from '../../../../protocol/providers.ts'
import type { Settings } from '../../../../protocol/settings.ts'

export type ModelSettings = Extract<Settings['agents'][string], { model: string }>
export type ServerSettings = Pick<ModelSettings, 'provider' | 'baseUrl' | 'apiKey'>

/** Where an agent's requests go, and with what key. */
export type Address = { provider: Provider; root: string; query: URLSearchParams; key: string }

/** People also paste the address of a call, or that of the provider's imitation of OpenAI's API. */
const CALL_PATH = /(\/chat\/completions|\/responses|\/messages)?\/*$/
const OTHER_API: Partial<Record<Provider, RegExp>> = { gemini: /\/openai$/, ollama: /\/(v1|api(\/chat)?)$/ }

export function isAzure(address: string): boolean {
  return new URL(address).hostname.endsWith('.azure.com')
}

/** Ollama is looked for on this machine alone, so only the port is taken from OLLAMA_HOST. */
export function defaultAddress(provider: Provider): string | undefined {
  const port = provider === 'ollama' && /:(\d+)\/?$/.exec(process.env.OLLAMA_HOST ?? '')?.[1]
  return port ? `http://127.0.0.1:${port}` : PROVIDERS[provider].baseUrl
}

/** For settings that name no provider. */
function providerAt(url: URL, key: string): Provider {
  const known = providerSchema.options.find((provider) => URL.parse(defaultAddress(provider) ?? '')?.host === url.host)
  if (known) return known
  if (url.port === '11434') return 'ollama'
  // Azure's older addresses name a deployment, and have no Responses API below them.
  if (isAzure(url.href) && url.pathname.startsWith('/openai/v1')) return 'openai'
  return key.startsWith('sk-or-') ? 'openrouter' : 'compatible'
}

export function addressOf({ provider: named, baseUrl, apiKey = '' }: ServerSettings): Address {
  const url = new URL(baseUrl ?? defaultAddress(named ?? 'compatible') ?? '')
  const key = apiKey.trim().replace(/^Bearer\s+/i, '')
  const provider = named ?? providerAt(url, key)
  const path = url.pathname.replace(CALL_PATH, '').replace(OTHER_API[provider] ?? /$/, '')
  const usualPath = URL.parse(PROVIDERS[provider].baseUrl ?? '')?.pathname.replace(/\/$/, '') ?? ''
  return { provider, root: url.origin + (path || usualPath), query: url.searchParams, key }
}
