import { createHash } from 'node:crypto'
import { type FileHandle, open } from 'node:fs/promises'
import { lock } from 'proper-lockfile'
import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import { parseJson } from '../../shared/json.ts'
import { refusingOnFailure } from '../../workspace/files/project.ts'
import type { Row } from './csv.ts'

/** `failed` has sent nothing, and is tried again. `started` without a later word was cut off. */
const stateSchema = z.enum(['started', 'done', 'failed', 'uncertain'])
export type RowState = z.infer<typeof stateSchema>

/** A line of the ledger. It is stored: a field may be added, and none may change its meaning. */
const entrySchema = z.object({
  version: z.literal(1),
  key: z.string(),
  state: stateSchema,
  row: z.number(),
  at: z.string(),
})

/** A killed run's lock lapses after this long. */
const STALE_MS = 5_000

/** A row is known by its values, and by how many like rows come before it. So the file may be sorted and added to. */
export function keysOf(rows: Row[], secretNames: string[]): string[] {
  const seen = new Map<string, number>()
  return rows.map(({ values }) => {
    const plain = [...values]
      .filter(([name]) => !secretNames.includes(name))
      .sort(([one], [other]) => (one < other ? -1 : 1))
    const digest = createHash('sha256').update(JSON.stringify(plain)).digest('hex').slice(0, 24)
    seen.set(digest, (seen.get(digest) ?? 0) + 1)
    return `${digest}-${seen.get(digest)}`
  })
}

/** Which rows have been run. Each line is on disk before the next thing happens. */
export class Ledger {
  readonly #states = new Map<string, RowState>()
  readonly #file: FileHandle
  readonly #unlock: () => Promise<void>

  private constructor(file: FileHandle, unlock: () => Promise<void>) {
    this.#file = file
    this.#unlock = unlock
  }

  /** `onLost` hears if another run has taken the ledger over, as after a long sleep. */
  static async open(path: string, onLost: () => void): Promise<Ledger> {
    const file = await refusingOnFailure(path, () => open(path, 'a+'))
    const retries = { retries: 14, factor: 1, minTimeout: 500 }
    const unlock = await lock(path, { stale: STALE_MS, retries, onCompromised: onLost }).catch(() => {
      throw new ToolError('BUSY', `Another run is using ${path}. Let it finish first.`)
    })
    const ledger = new Ledger(file, unlock)
    for (const [index, line] of (await file.readFile('utf8')).split('\n').entries()) {
      const value = parseJson(line)
      const entry = entrySchema.safeParse(value).data
      if (entry) ledger.#states.set(entry.key, entry.state)
      // A line that a kill has torn is the start of one of ours. Anything else could hide a row that is done.
      else if (line.trim() && (value !== undefined || !'{"version":1,'.startsWith(line.slice(0, 13)))) {
        await ledger.close()
        throw new ToolError(
          'INVALID_ARGUMENT',
          `${path}, line ${index + 1}, cannot be read, or is of a newer tabreins. No row was run.`,
        )
      }
    }
    return ledger
  }

  stateOf(key: string): RowState | undefined {
    return this.#states.get(key)
  }

  async note(key: string, row: number, state: RowState): Promise<void> {
    this.#states.set(key, state)
    await this.#file.appendFile(`\n${JSON.stringify({ version: 1, key, state, row, at: new Date().toISOString() })}`)
    await this.#file.sync()
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#file.close(), this.#unlock()])
  }
}
