import { setTimeout as delay } from 'node:timers/promises'

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [10, 100]

/** Resolves to the first truthy value of `probe`. A probe that throws is asked again. */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeout = 20_000): Promise<NonNullable<T>> {
  const ended = new AbortController()
  let failure = new Error(`Gave up waiting for ${what}`)
  const late = delay(timeout, undefined, ended).then(() => Promise.reject(failure))
  // Asking takes processor time from what is being waited for, so the pauses grow.
  const asking = async () => {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      try {
        const value = await probe()
        if (value) return value
      } catch (cause) {
        failure = new Error(`Gave up waiting for ${what}`, { cause })
      }
      await delay(pause, undefined, ended)
    }
  }
  return Promise.race([asking(), late]).finally(() => ended.abort())
}
