import type { z } from 'zod'

/** What a tool does to the world. MCP annotations and the shape of a failure follow from it. */
export type Effect = 'reads' | 'navigates' | 'acts' | 'closes'

export type Declaration<Shape extends z.ZodRawShape = z.ZodRawShape> = {
  /** For the model. Every word is paid for in every conversation. */
  description: string
  effect: Effect
  /** For the panel's timeline. */
  verbs: [plain: string, running: string, done: string]
  /** For `--help`: what follows the subcommand's name. */
  example: string
  /** Required arguments come first, in the order that the command line takes them. */
  shape: Shape
  /** A rule across arguments. Returns what is wrong, if anything. */
  check?(args: z.infer<z.ZodObject<Shape>>): string | undefined
  /** Time on top of the usual deadline, for work that is long by request. */
  extraMs?(args: z.infer<z.ZodObject<Shape>>): number
}

export function declare<Shape extends z.ZodRawShape>(declaration: Declaration<Shape>): Declaration<Shape> {
  return declaration
}
