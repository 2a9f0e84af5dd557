import { z } from 'zod'

/** The debugger's names, so that a cookie is set again just as it was read. */
const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string(),
  secure: z.boolean(),
  httpOnly: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
  /** In epoch seconds, or -1 for the length of the session. */
  expires: z.number(),
  partitionKey: z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean() }).optional(),
})
export type Cookie = z.infer<typeof cookieSchema>

export const storedItemsSchema = z.array(z.object({ name: z.string(), value: z.string() }))
export type StoredItems = z.infer<typeof storedItemsSchema>

/** What `storage` saves of one origin. It is stored: a field may be added, and none may change its meaning. */
export const signInSchema = z.object({
  version: z.literal(1),
  origin: z.string(),
  cookies: z.array(cookieSchema),
  local: storedItemsSchema,
  session: storedItemsSchema,
})
export type SignIn = z.infer<typeof signInSchema>
