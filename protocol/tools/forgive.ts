import { z } from 'zod'

const SYNONYMS: Record<string, string> = { control: 'ctrl', cmd: 'meta', command: 'meta', option: 'alt' }
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i

function asList(value: unknown, item: z.core.$ZodType): unknown {
  if (typeof value !== 'string') return Array.isArray(value) ? value : [value]
  try {
    const parsed: unknown = JSON.parse(value)
    if (Array.isArray(parsed)) return parsed
  } catch {
    // Not JSON: one item, or a few names in a row.
  }
  return item instanceof z.ZodEnum ? value.split(/[\s,+]+/).filter(Boolean) : [value]
}

/** Turns a value as models send it into the type that `schema` wants. Whatever is unclear is left for zod to refuse. */
export function forgive(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodOptional) return forgive(schema.unwrap(), value)
  if (value === undefined || value === null) return value
  if (schema instanceof z.ZodArray) {
    const list = asList(value, schema.element)
    return Array.isArray(list) ? list.map((item) => forgive(schema.element, item)) : list
  }
  if (schema instanceof z.ZodString) return typeof value === 'number' || typeof value === 'boolean' ? `${value}` : value
  if (typeof value !== 'string') return value
  const word = value.trim().toLowerCase()
  if (schema instanceof z.ZodNumber) return NUMBER.test(word) ? Number(word) : value
  if (schema instanceof z.ZodBoolean) return word === 'true' || word === 'false' ? word === 'true' : value
  if (schema instanceof z.ZodEnum) return Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : word
  return value
}
