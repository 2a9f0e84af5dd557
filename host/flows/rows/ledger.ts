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
  /** The names of the inputs that the key is made of. */
  inputs: z.array(z.string()),
  at: z.string(),
})
type Entry = z.infer<typeof entrySchema>
export type RowIdentity = Pick<Entry, 'key' | 'row' | 'inputs'>

/** A killed run's lock lapses after this long. */
const STALE_MS = 5_000

/** A row is known by its values, and by how many like rows come before it. So the file may be sorted and added to. */
export function identify(rows: Row[], secretNames: string[]): RowIdentity[] {
  const seen = new Map<string, number>()
  return rows.map(({ number: row, values }) => {
    const plain = [...values]
      .filter(([name]) => !secretNames.includes(name))
      .sort(([one], [other]) => (one < other ? -1 : 1))
    const digest = createHash('sha256').update(JSON.stringify(plain)).digest('hex').slice(0, 24)
    seen.set(digest, (seen.get(digest) ?? 0) + 1)
    return { key: `${digest}-${seen.get(digest)}`, row, inputs: plain.map(([name]) => name) }
  })
}

/** Which rows have been run. Each line is on disk before the next thing happens. */
export class Ledger {
  readonly #entries = new Map<string, Entry>()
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
      if (entry) ledger.#entries.set(entry.key, entry)
      // A line that a kill has torn is the start of one of ours. Anything else could hide a row that is done.
      else if (line.trim() && (value !== undefined || !'{"version":1,'.startsWith(line.slice(0, 13)))) {
        await ledger.close()
        throw new ToolError(
          'INVALID_ARGUMENT',
          `${path}, line ${index + 1}, cannot be read, or was written by a newer tabreins. No row was run.`,
        )
      }
    }
    return ledger
  }

  /** With other inputs, every row that is done would seem new. */
  fits(rows: RowIdentity[]): boolean {
    return [...this.#entries.values()].every(
      ({ inputs, state }) => state === 'failed' || !rows[0] || `${inputs}` === `${rows[0].inputs}`,
    )
  }

  /** A row in the place of an uncertain one that has gone may be the same, corrected. */
  statesOf(rows: RowIdentity[]): (RowState | undefined)[] {
    const keys = new Set(rows.map(({ key }) => key))
    const gone = [...this.#entries.values()].filter(
      ({ key, state }) => !keys.has(key) && /^(started|uncertain)$/.test(state),
    )
    return rows.map(({ key, row }) => (this.#entries.get(key) ?? gone.find((entry) => entry.row === row))?.state)
  }

  async note({ key, row, inputs }: RowIdentity, state: RowState): Promise<void> {
    const entry: Entry = { version: 1, key, state, row, inputs, at: new Date().toISOString() }
    this.#entries.set(key, entry)
    await this.#file.appendFile(`\n${JSON.stringify(entry)}`)
    await this.#file.sync()
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#file.close(), this.#unlock()])
  }
}
