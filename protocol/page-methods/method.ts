import { z } from 'zod'

export const none = z.null()

/** Declares a method by the type of its parameters and the schema of its answer. */
export const method =
  <Params>() =>
  <Answer extends z.ZodType>(answer: Answer): { answer: Answer; params?: Params } => ({ answer })
