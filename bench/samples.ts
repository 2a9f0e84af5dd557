import { execFile } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import type { Attempt } from './tasks.ts'

export type Sample = { ms: number; tokens: number }

export function quantile(values: number[], part: number): number {
  const sorted = values.toSorted((one, other) => one - other)
  const place = (sorted.length - 1) * part
  const [below = Number.NaN, above = below] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]]
  return below + (above - below) * (place % 1)
}

export function median(values: number[]): number {
  return quantile(values, 0.5)
}

/** Times one attempt, and throws unless its results show the outcome. */
export async function timed({ run, outcome, check }: Attempt): Promise<{ ms: number; texts: string[] }> {
  const startedAt = performance.now()
  const texts = await run()
  const ms = performance.now() - startedAt
  if (!texts.some((text) => text.includes(outcome)))
    throw new Error(`"${outcome}" is not in the results: ${texts.join('\n').slice(0, 600)}`)
  await check?.()
  return { ms, texts }
}

export async function sample(attempt: Attempt, show?: (text: string) => void): Promise<Sample> {
  // A model thinks between calls. Without this pause, each call would start at the same point of a frame.
  await delay(100 + Math.random() * 50)
  const { ms, texts } = await timed(attempt)
  show?.(texts.join('\n'))
  return { ms, tokens: texts.reduce((sum, text) => sum + countTokens(text), 0) }
}

/** What any command written for Node costs, timed as a sample is. */
export async function nodeStartMs(): Promise<number> {
  const run = async (): Promise<string[]> => [
    (await promisify(execFile)(process.execPath, ['-e', '0'], { env: {} })).stdout,
  ]
  const times: number[] = []
  while (times.length < 15) times.push((await sample({ run, outcome: '' })).ms)
  return median(times)
}
