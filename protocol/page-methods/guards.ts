import { z } from 'zod'
import { method, none } from './method.ts'

export const GUARD_METHODS = {
  /** The user has taken over, in this document or another. */
  handBack: method<null>()(none),
  userEdits: method<null>()(z.array(z.string())),
  removeForeignFrames: method<{ ownKeys?: number[] }>()(z.number()),
}
