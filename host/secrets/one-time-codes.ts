const SHORTEST_SEED = 16

/** The code that holds now. `seed` is a setup key as sites show it, or an otpauth:// address. Undefined if it is neither. */
export async function codeFromSeed(seed: string): Promise<string | undefined> {
  const { TOTP, URI } = await import('otpauth')
  const text = seed.trim()
  const key = text.replace(/[\s-]/g, '')
  try {
    const generator = /^otpauth:/i.test(text) ? URI.parse(text) : new TOTP({ secret: key })
    return generator instanceof TOTP && key.length >= SHORTEST_SEED ? generator.generate() : undefined
  } catch {
    // The library's message would quote the seed.
    return undefined
  }
}
