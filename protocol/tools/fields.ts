import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { byteLength } from '../text.ts'

/** Tells `parseArguments` to answer TOO_LARGE in place of INVALID_ARGUMENT. */
export const TOO_LARGE_PARAMS = { tooLarge: true } as const

function textUpTo(bytes: number, limit: string): z.ZodString {
  return z.string().refine((text) => text.length <= bytes && byteLength(text) <= bytes, {
    message: `is longer than ${limit}`,
    params: TOO_LARGE_PARAMS,
  })
}

export const locator: z.ZodString = textUpTo(LIMITS.locatorBytes, '8 kB')
export const fieldValue: z.ZodString = textUpTo(LIMITS.valueBytes, '1 MB')
export const typedText: z.ZodString = z
  .string()
  .refine((text) => text.length <= 2 * LIMITS.typedChars && [...text].length <= LIMITS.typedChars, {
    message: 'is longer than 10,000 characters; use fill for long text',
    params: TOO_LARGE_PARAMS,
  })

export const MODIFIERS = ['ctrl', 'shift', 'alt', 'meta'] as const
export type Modifier = (typeof MODIFIERS)[number]

export const modifiers = z.array(z.enum(MODIFIERS)).optional()
export const repeats = z.int().min(1).max(LIMITS.repeats).optional()
export const offset = z.int().min(0).optional()
export const distance = z.number().min(-1e7).max(1e7).optional()
export const dialog = z.enum(['dismiss', 'accept']).optional()

export const inTab = { tabId: locator }
export const inFrame = { frameId: locator.optional() }
export const asAction = { observe: locator.optional(), dialog, promptText: locator.optional() }
