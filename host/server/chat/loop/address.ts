import type { Settings } from '../../../../protocol/settings.ts'

export type ModelSettings = Extract<Settings['agents'][string], { baseUrl: string }>

/** People also paste the address of the completions call itself. */
export function apiRoot({ baseUrl }: ModelSettings): string {
  const { origin, pathname } = new URL(baseUrl)
  return origin + pathname.replace(/(\/chat\/completions)?\/*$/, '')
}

export function apiKeyOf({ apiKey = '' }: ModelSettings): string {
  return apiKey.trim().replace(/^Bearer\s+/i, '')
}

/** Every header that the server gets. No redirect is followed, so the key and the pages go to that server alone. */
export function requestOptions(settings: ModelSettings): Pick<RequestInit, 'headers' | 'redirect'> {
  const key = apiKeyOf(settings)
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
  return { headers, redirect: 'manual' }
}
