import { MASK } from '../../../protocol/text.ts'

/** Anything shorter turns up in ordinary text by chance. */
const SHORTEST_SECRET = 6
const FOUND_SPELLINGS = 400
const OUR_OWN_FIELDS = [
  'ref',
  'role',
  'code',
  'kind',
  'level',
  'tabId',
  'frameId',
  'parentId',
  'token',
  'mimeType',
  'contentType',
]

/** Adds a secret in each spelling in which a page might repeat it: plain, in JSON, and in an address. */
export function keepSecret(secrets: Set<string>, secret: string): void {
  const text = secret.trim().toWellFormed()
  if (text.length < SHORTEST_SECRET) return
  const inForm = new URLSearchParams({ '': text }).toString().slice(1)
  for (const spelling of [text, JSON.stringify(text).slice(1, -1), encodeURIComponent(text), inForm])
    secrets.add(spelling)
}

/** Like `keepSecret`, but a page can offer any number of these, so the oldest make way. */
export function keepFoundSecret(secrets: Set<string>, secret: string): void {
  keepSecret(secrets, secret)
  for (const oldest of secrets) {
    if (secrets.size <= FOUND_SPELLINGS) break
    secrets.delete(oldest)
  }
}

export function withoutSecrets<Value>(result: Value, secrets: Set<string>): Value {
  if (secrets.size === 0) return result
  const longestFirst = [...secrets].sort((one, other) => other.length - one.length)
  const mask = (key: string, value: unknown): unknown =>
    typeof value === 'string' && !OUR_OWN_FIELDS.includes(key)
      ? longestFirst.reduce((text, secret) => text.replaceAll(secret, MASK), value)
      : value
  return JSON.parse(JSON.stringify(result, mask))
}
