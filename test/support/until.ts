import { vi } from 'vitest'

/** Resolves to the first truthy value of `probe`. A probe that throws is asked again. */
export function until<T>(what: string, probe: () => T | Promise<T>, timeout = 20_000): Promise<NonNullable<T>> {
  return vi.waitFor(
    async () => {
      const value = await probe()
      if (!value) throw new Error(`Gave up waiting for ${what}`)
      return value
    },
    { timeout, interval: 20 },
  )
}
