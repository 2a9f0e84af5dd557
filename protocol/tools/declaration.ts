import { z } from 'zod'
import { type Envelope, envelopeShape } from '../envelope.ts'
import type { Trace } from '../trace.ts'
import { withoutOptional } from './argument.ts'
import type { Rendering } from './rendering.ts'

/** What a tool does to its tab. Unless it only reads, its failures say whether input was dispatched. */
export type Effect = 'reads' | 'navigates' | 'acts' | 'closes'

/** The worst that a call can do, to a page or to files. MCP clients get it as annotations, and approve calls by it. */
export type Risk = 'readOnly' | 'harmless' | 'destructive'

type ToolIcon =
  'list' | 'globe' | 'file' | 'reload' | 'close' | 'eye' | 'pointer' | 'keys' | 'camera' | 'clock' | 'person'

type Shape = z.ZodRawShape
type NoFields = Record<never, never>
export type Infer<Fields extends Shape> = z.infer<z.ZodObject<Fields>>

/** Written as a method, so that one tool's declaration is also a plain `Declaration`. */
type Renderer<Value, Output> = { render(value: Value, result: Envelope & Partial<Output>): Rendering }['render']

export type Declaration<Args extends Shape = Shape, Out extends Shape = Shape, Prepared extends Shape = Shape> = {
  /** For the model. Every word is paid for in every conversation. */
  description: string
  effect: Effect
  risk: Risk
  /** For `--help`: what follows the subcommand's name. */
  example: string

  /** The arguments, each made with `argument`. Required ones come first, in the order that the command line takes them. */
  shape: Args
  /** A rule across arguments. Returns what is wrong, or throws a `ToolError` if that needs a code of its own. */
  check?(args: Infer<Args>): string | undefined
  /** What the host works out for the handler, in host/server/tools/. */
  prepared?: Prepared
  /** Time on top of the usual deadline, for work that is long by request. */
  extraMs?(args: Infer<Args>): number
  /** How far its deadline can move at most, if that is not the usual. */
  longestMs?: number
  /** How many repeats or steps the call asks for. */
  requested?(args: Infer<Args>): number | undefined
  /** It can be a step of a batch. */
  isStep?: boolean
  /** The time that it gets as a step, if that is not an action's. */
  stepMs?(args: Infer<Args>): number

  /** The result's fields beside the envelope. Those that are not optional are promised on success. */
  output?: Out
  /** How each of them reads as text. A field that is not listed is printed as JSON, inside the fence. */
  render?: { [Field in keyof Out]?: Renderer<NonNullable<z.infer<Out[Field]>>, Infer<Out>> }
  /** Long output, which the chat drops from its model's context when room runs out. */
  bulky?: string[]
  /** Its result promises `tabId`, and its text always names the tab. */
  opensTab?: boolean
  /** Its output while there is no browser, if it should not start one. */
  withoutBrowser?: NoInfer<Infer<Out>>
  /** The arguments that limit its `page` to a part, so that the chat does not take that for the whole. */
  narrowing?(args: Infer<Args>): unknown[]

  /** Whether `save_flow` makes it a step. By default it does, unless the tool only reads. At `by hand`, a replay stops. */
  inFlow?(args: Infer<Args>): boolean | 'by hand'

  /** For the timeline. */
  icon: ToolIcon
  verbs: [plain: string, running: string, done: string]
  /** What follows the verb: by default the element, or "the page". `args` are masked already. `page` is the tab's. */
  summary?(args: Infer<Args>, page?: Trace['page']): string | undefined
  /** The file that the call has written, which the panel offers to open. */
  savedPath?(output: Partial<Infer<Out>>): string | undefined
  /** Whether this call's sensitive argument is known to be no secret, by the argument's name. */
  reveals?: { [Name in keyof Args]?: { test(args: Infer<Args>, output: Partial<Infer<Out>>): boolean }['test'] }
}

/** Keeps the exact types of a declaration, from which `Arguments`, `Output` and the SDK's types are derived. */
export function declare<
  Args extends Shape,
  Out extends Shape = NoFields,
  Prepared extends Shape = NoFields,
  const IsStep extends boolean = false,
  const OpensTab extends boolean = false,
>(
  declaration: Declaration<Args, Out, Prepared> & {
    isStep?: IsStep
    opensTab?: OpensTab
    bulky?: NoInfer<keyof Out>[]
  },
): NoInfer<Declaration<Args, Out, Prepared> & { isStep?: IsStep; opensTab?: OpensTab }> {
  return declaration
}

type Tools = Record<string, { output?: Shape }>
type Outputs<Among extends Tools> = NonNullable<Among[keyof Among]['output']>
type NamesIn<Out> = Out extends Shape ? keyof Out : never
type FieldIn<Out, Name> = Out extends Shape ? (Name extends keyof Out ? Out[Name] : never) : never
type ResultShape<Among extends Tools> = typeof envelopeShape & {
  [Name in Exclude<NamesIn<Outputs<Among>>, keyof typeof envelopeShape>]: z.ZodOptional<FieldIn<Outputs<Among>, Name>>
}

/** The envelope with these tools' outputs, all optional. The result is flat, so tools that share a name share its schema. */
export function resultSchemaOf<Among extends Tools>(tools: Among): z.ZodObject<ResultShape<Among>> {
  const shape: Record<string, z.core.$ZodType> = { ...envelopeShape }
  for (const [name, schema] of Object.values(tools).flatMap(({ output = {} }) => Object.entries(output))) {
    shape[name] ??= schema instanceof z.ZodOptional ? schema : z.optional(schema)
    if (withoutOptional(shape[name]) !== withoutOptional(schema))
      throw new Error(`The result field "${name}" has two schemas. Share one, or choose another name.`)
  }
  // The names are computed, which the compiler cannot follow.
  return z.object(shape) as z.ZodObject<ResultShape<Among>>
}
