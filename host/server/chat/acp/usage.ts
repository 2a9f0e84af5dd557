import { z } from 'zod'
import type { Tokens } from '../../../../protocol/chat.ts'

/** ACP has yet to settle this field. Agents differ on whether `inputTokens` has the cached ones, but not on the total. */
const usageSchema = z.object({
  usage: z.object({
    totalTokens: z.number().positive(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: z.number().nullish(),
  }),
})

/** The tokens that an agent says that it has used in a turn. */
export function tokensOf(response: unknown): Tokens | undefined {
  const usage = usageSchema.safeParse(response).data?.usage
  return (
    usage && {
      input: usage.totalTokens - usage.outputTokens,
      cached: usage.cachedReadTokens ?? 0,
      output: usage.outputTokens,
    }
  )
}
