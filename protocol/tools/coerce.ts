import { z } from 'zod'

const SYNONYMS: Record<string, string> = { control: 'ctrl', cmd: 'meta', command: 'meta', option: 'alt' }
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i

/** Models and the command line send lists and objects as JSON text. Other text stays as it is. */
function fromJson(value: unknown): unknown {
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value) : value
    return typeof parsed === 'object' && parsed !== null ? parsed : value
  } catch {
    return value
  }
}

function asList(value: unknown, item: z.core.$ZodType): unknown[] {
  const parsed = fromJson(value)
  if (Array.isArray(parsed)) return parsed
  const isOfWords = item instanceof z.ZodEnum || item instanceof z.ZodNumber
  return typeof value === 'string' && isOfWords ? value.split(/[\s,+]+/).filter(Boolean) : [value]
}

function asObject(value: unknown, schema: z.ZodObject | z.ZodRecord): unknown {
  const parsed = fromJson(value)
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) return value
  const fields = Object.entries(parsed).filter(([, field]) => field !== null)
  return Object.fromEntries(
    fields.map(([name, field]) => [
      name,
      coerce(schema instanceof z.ZodRecord ? schema.valueType : schema.shape[name], field),
    ]),
  )
}

/** A JSON number keeps about 15 digits. A longer one, such as a tracking number, has been rounded before we see it. */
function isExact(number: number): boolean {
  const text = `${number}`
  return Number.isSafeInteger(number) || (!text.includes('e') && text.replace(/^[-0.]+|\./g, '').length <= 15)
}

/** `press-key` and `pressKey` can only mean `press_key`. */
function asOption(text: string, options: unknown[]): unknown {
  const bare = (word: unknown): string => `${word}`.replace(/[\s_-]/g, '').toLowerCase()
  const word = text.trim().toLowerCase()
  return Object.hasOwn(SYNONYMS, word)
    ? SYNONYMS[word]
    : (options.find((option) => bare(option) === bare(word)) ?? word)
}

/** Turns a value as models send it into the type that `schema` wants. Whatever is unclear is left for zod to refuse. */
export function coerce(schema: z.core.$ZodType | undefined, value: unknown): unknown {
  if (schema instanceof z.ZodOptional) return coerce(schema.unwrap(), value)
  if (value === undefined || value === null) return value
  if (schema instanceof z.ZodUnion) {
    const readings = [value, ...schema.options.map((option) => coerce(option, value))]
    return readings.find((reading) => schema.safeParse(reading).success) ?? value
  }
  if (schema instanceof z.ZodArray) return asList(value, schema.element).map((item) => coerce(schema.element, item))
  if (schema instanceof z.ZodObject || schema instanceof z.ZodRecord) return asObject(value, schema)
  if (schema instanceof z.ZodString)
    return (typeof value === 'number' && isExact(value)) || typeof value === 'boolean' ? `${value}` : value
  if (typeof value !== 'string') return value
  const word = value.trim().toLowerCase()
  if (schema instanceof z.ZodNumber) return NUMBER.test(word) ? Number(word) : value
  if (schema instanceof z.ZodBoolean) return word === 'true' || word === 'false' ? word === 'true' : value
  if (schema instanceof z.ZodEnum) return asOption(value, schema.options)
  return value
}
