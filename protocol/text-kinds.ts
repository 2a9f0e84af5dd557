import { z } from 'zod'
import type { Redactor } from './redact.ts'

// A schema says whose words each of its strings holds. A plain `z.string()` is taken for a page's, so that a new
// field is masked unless someone decides otherwise. Enums and literals are never touched.

type TextKind = 'own' | 'message' | 'view'

const kinds = z.registry<{ kind: TextKind }>()

/** Made by us alone, such as an ID or a selector. Masking would break it. */
export function ownText(): z.ZodString {
  return z.string().register(kinds, { kind: 'own' })
}

/** Our words, with a page's words passed through `quote`. */
export function messageText(): z.ZodString {
  return z.string().register(kinds, { kind: 'message' })
}

/** Written by the page script, which has masked the page's words in it already. */
export function viewText(): z.ZodString {
  return z.string().register(kinds, { kind: 'view' })
}

/** `view` serves for `viewText`, if it should mask fewer secrets than `all`. */
export type Redactors = { all: Redactor; view?: Redactor }

function redactText(schema: z.core.$ZodType | undefined, text: string, { all, view = all }: Redactors): string {
  if (schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral || schema instanceof z.ZodCustom) return text
  const kind = schema && kinds.get(schema)?.kind
  if (kind === 'own') return text
  if (kind === 'view') return view.redactMixed(text)
  return kind === 'message' ? all.redactMixed(text) : all.redact(text)
}

/** The part of `schema` that describes this very value. */
function narrowed(schema: z.core.$ZodType | undefined, value: unknown): z.core.$ZodType | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return narrowed(schema.unwrap(), value)
  if (!(schema instanceof z.ZodUnion)) return schema
  const matching = schema.options.find((option) => z.safeParse(option, value).success)
  return narrowed(matching, value)
}

function fieldSchema(schema: z.core.$ZodType | undefined, name: string): z.core.$ZodType | undefined {
  if (schema instanceof z.ZodRecord) return schema.valueType
  return schema instanceof z.ZodObject ? schema.shape[name] : undefined
}

function redactValue(declared: z.core.$ZodType | undefined, value: unknown, redactors: Redactors): unknown {
  if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) return value
  const schema = narrowed(declared, value)
  if (typeof value === 'string') return redactText(schema, value, redactors)
  if (Array.isArray(value)) {
    const element = schema instanceof z.ZodArray ? schema.element : undefined
    return value.map((item) => redactValue(element, item, redactors))
  }
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, redactValue(fieldSchema(schema, name), field, redactors)]),
  )
}

/** A copy of `value` with secrets masked in every string, including any that the schema does not know. */
export function redactBySchema<Value>(schema: z.core.$ZodType, value: Value, redactors: Redactors): Value {
  // Only the content of strings changes, so the type holds.
  return redactors.all.isEmpty ? value : (redactValue(schema, value, redactors) as Value)
}
