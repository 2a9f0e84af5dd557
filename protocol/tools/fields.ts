import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { byteLength } from '../text.ts'
import { ownText, viewText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { line, type Rendering } from './rendering.ts'

/** Tells `parseArguments` to answer TOO_LARGE in place of INVALID_ARGUMENT. */
const TOO_LARGE_PARAMS = { tooLarge: true } as const

function textUpTo(bytes: number, limit: string): z.ZodString {
  return z.string().refine((text) => text.length <= bytes && byteLength(text) <= bytes, {
    message: `is longer than ${limit}`,
    params: TOO_LARGE_PARAMS,
  })
}

export const locator: z.ZodString = textUpTo(LIMITS.locatorBytes, '8 kB')
export const fieldValue: z.ZodString = textUpTo(LIMITS.valueBytes, '1 MB')
const keystrokes: z.ZodString = z
  .string()
  .refine((text) => text.length <= 2 * LIMITS.typedChars && [...text].length <= LIMITS.typedChars, {
    message: 'is longer than 10,000 characters; use fill for long text',
    params: TOO_LARGE_PARAMS,
  })

export const MODIFIERS = ['ctrl', 'shift', 'alt', 'meta'] as const
export type Modifier = (typeof MODIFIERS)[number]

export const optionalLocator: z.ZodOptional<z.ZodString> = locator.optional()

export const optionalName = argument(optionalLocator, '', { isName: true })

const SELECTOR = 'a ref (e12), a CSS selector, or text=Save'
const TEXT = 'the text to type'
const distance = z.number().min(-1e7).max(1e7).optional()

export const selector = argument(locator, SELECTOR, { isTarget: true })
export const optionalSelector = argument(optionalName, SELECTOR, { isTarget: true })
export const part = argument(optionalSelector, `only this element: ${SELECTOR}`)
export const focused = argument(optionalSelector, `${SELECTOR} (default: the focused element)`)
export const typedText = argument(keystrokes, TEXT, { isSensitive: true })
export const optionalTypedText = argument(keystrokes.optional(), TEXT, { isSensitive: true })
export const modifiers = argument(z.array(z.enum(MODIFIERS)).optional(), 'keys held meanwhile')
export const count = argument(z.int().min(1).max(LIMITS.repeats).optional(), 'how many times')
export const offset = argument(z.int().min(0).optional(), 'where to go on, as the last result said')
export const query = argument(optionalLocator, 'only lines that contain this, in any letter case')
export const deltaX = argument(distance, 'pixels to the right; negative for left')
export const deltaY = argument(distance, 'pixels down; negative for up')
export const dialog = argument(
  z.enum(['dismiss', 'accept']).optional(),
  'how to answer a dialog that the call meets (default: dismiss)',
)

export const inTab = { tabId: argument(locator, "a tab's ID, from open or the list of tabs", { isTab: true }) }
export const inFrame = {
  frameId: argument(optionalName, 'the document to search (default: the top one); a ref carries its own', {
    isLiveOnly: true,
  }),
}
export const asAction = {
  observe: argument(optionalName, 'a selector: return that element in place of the changes', { isLiveOnly: true }),
  dialog,
  promptText: argument(optionalLocator, 'the answer to a prompt() that is accepted', { isSensitive: true }),
}

export const resultText: z.ZodString = viewText()

/** The path is never masked, since the file is to be found by it. */
export const savedFileSchema = z.object({ path: ownText(), bytes: z.number(), mimeType: ownText() })
export type SavedFile = z.infer<typeof savedFileSchema>

/** A server may have chosen the name, so the path is fenced. */
export function renderSavedFile({ path, bytes }: SavedFile): Rendering {
  return { facts: [line`${bytes} bytes saved to ${path}`] }
}
