import { z } from 'zod'

const blockOrAllow = z.enum(['block', 'allow']).default('block')

/** The part of the settings that the extension enforces. It holds no keys. */
export const policySchema = z.object({ popups: blockOrAllow, downloads: blockOrAllow })
export type Policy = z.infer<typeof policySchema>
