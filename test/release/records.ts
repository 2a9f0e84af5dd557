import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const RECORDS = join(import.meta.dirname, 'records')

/** Every recorded release. `home` holds files from its home folder. */
export function releases() {
  return readdirSync(RECORDS).map((name) => ({
    name,
    home: join(RECORDS, name, 'home'),
    json: (file: string) => JSON.parse(readFileSync(join(RECORDS, name, file), 'utf8')),
  }))
}
