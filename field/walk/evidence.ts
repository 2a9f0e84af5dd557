import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import { loadavg } from 'node:os'
import { join } from 'node:path'
import type { Answer } from '../stage/agent.ts'
import type { Failure } from './judge/failure.ts'

type Step = { tool: string; args: Record<string, unknown>; target?: string; url?: string; ms: number; outcome: string }

/** Keeps the calls of one walk, and saves each failure with all that is needed to meet it again. */
export class Evidence {
  readonly #folder: string
  readonly #seed: number
  readonly #steps: Step[] = []
  #last: Answer | undefined
  #saved = 0

  constructor(folder: string, seed: number) {
    this.#folder = folder
    this.#seed = seed
  }

  async noteCall(tool: string, args: Record<string, unknown>, answer: Answer): Promise<void> {
    const { error, settled, pending, target, url } = answer.result
    const outcome = error?.code ?? (settled === false ? `unsettled: ${pending}` : 'ok')
    const step = {
      tool,
      args,
      target: target && `${target.role} ${target.name}`,
      url,
      ms: Math.round(answer.ms),
      outcome,
    }
    if (this.#steps.length === 0) await mkdir(this.#folder, { recursive: true })
    this.#steps.push(step)
    this.#last = answer
    await appendFile(join(this.#folder, 'calls.jsonl'), `${JSON.stringify(step)}\n`)
  }

  /** Saves failures of the latest call, and returns the file's path. */
  async save(failures: Failure[], observed: object, screenshot: Buffer | undefined): Promise<string> {
    const path = join(this.#folder, `${++this.#saved}-${failures[0]?.kind}`)
    const { result, text } = this.#last ?? {}
    // The load tells whether a timeout may be the machine's doing.
    const record = { seed: this.#seed, failures, load: loadavg()[0], text, result, observed, steps: this.#steps }
    await writeFile(`${path}.json`, JSON.stringify(record, undefined, 1))
    if (screenshot) await writeFile(`${path}.png`, screenshot)
    return `${path}.json`
  }
}
