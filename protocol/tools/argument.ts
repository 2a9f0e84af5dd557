import { z } from 'zod'

export type Fields = Record<string, unknown>

/** What general code needs to know about an argument. It asks these, and never goes by the argument's name. */
export type Marks = {
  /** For people: `--help`, the SDK's types and the reference. Models do not get it, since they pay for each word. */
  help?: string
  /** It may hold a password, so the timeline hides it unless the declaration's `reveals` names it. */
  isSensitive?: boolean
  /** The timeline shows it without the credentials that an address can carry. */
  isAddress?: boolean
  /** It names the tab that the call works in. A batch fills it in for its steps. */
  isTab?: boolean
  /** It selects the element that the call is about. */
  isTarget?: boolean
  /** It selects a further element that the call works on. */
  isElement?: boolean
  /** It says where to search or what to return, which a flow's step has other ways to say. */
  isLiveOnly?: boolean
  /** It names a file to write, or lists files to read. */
  isSavePath?: boolean
  isReadPath?: boolean
  /** It is a list of `name=value`, so an object in its place is taken as that list. */
  isPairs?: boolean
  /** It lists calls of step tools, each checked against its own declaration. */
  isSteps?: boolean
  /** The command line takes it by position although it is optional. */
  isPositional?: boolean
  /** It names an element, frame or tab. So `false`, or a word such as "null", can only mean that it is left out. */
  isName?: boolean
  /** It is JSON text, so an object or a list in its place is taken as that text. */
  isJsonText?: boolean
  /** Models fill unused arguments with "" or [], which therefore count as left out, unless this says otherwise. */
  meansBlank?(value: unknown, given: Fields): boolean
}

const registry = z.registry<Marks>()

/** A copy of `schema` with its help and marks. It keeps the marks that `schema` has. Apply it last, after `.optional()`. */
export function argument<Schema extends z.ZodType>(schema: Schema, help: string, marks: Marks = {}): Schema {
  const copy = schema.clone()
  registry.add(copy, { help, ...marks })
  return copy
}

export function marksOf(schema: z.core.$ZodType | undefined): Marks {
  return (schema && registry.get(schema)) ?? {}
}

/** The name of the first argument that has this mark. */
export function nameMarked(shape: z.ZodRawShape, mark: keyof Marks): string | undefined {
  return Object.keys(shape).find((name) => marksOf(shape[name])[mark])
}

export function withoutOptional(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0)
}
