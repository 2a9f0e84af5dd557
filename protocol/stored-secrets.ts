import { z } from 'zod'

/** A stored secret without its value, as the panel and `tabreins secret list` show it. */
const secretListingSchema = z.object({
  name: z.string(),
  sites: z.array(z.string()),
  /** It is the seed of one-time codes. */
  totp: z.boolean(),
  hasCommand: z.boolean(),
})
export type SecretListing = z.infer<typeof secretListingSchema>

/** A field in a view that a stored secret may fit. `origin` is that of the field's own frame. */
export const signInFieldSchema = z.object({ origin: z.string(), takes: z.enum(['password', 'code']) })
export type SignInField = z.infer<typeof signInFieldSchema>

const listings = z.array(secretListingSchema)

/** What the panel asks of the host. No value comes back, and the panel cannot name a command. */
export const SECRET_METHODS = {
  listSecrets: { params: z.null(), result: listings },
  setSecret: {
    params: z.object({ name: z.string(), sites: z.array(z.string()), totp: z.boolean(), value: z.string() }),
    result: listings,
  },
  removeSecret: { params: z.object({ name: z.string() }), result: listings },
}
