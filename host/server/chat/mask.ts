import { MASK } from '../../../protocol/text.ts'

/** Masks the secrets in a piece of a stream. Its end is `held` back if the next piece could make a secret of it. */
export function maskStreamed(text: string, secrets: ReadonlySet<string>): { safe: string; held: string } {
  const longestFirst = [...secrets].sort((one, other) => other.length - one.length)
  const masked = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
  const mayBeginSecret = (at: number): boolean => longestFirst.some((secret) => secret.startsWith(masked.slice(at)))
  let cut = Math.max(masked.length - (longestFirst[0]?.length ?? 0), 0)
  while (cut < masked.length && !mayBeginSecret(cut)) cut++
  return { safe: masked.slice(0, cut), held: masked.slice(cut) }
}
