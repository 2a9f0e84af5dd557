import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type HostRecord, hostRecordSchema } from '../../protocol/client-link.ts'
import type { Home } from './home.ts'
import { parseJson } from './json.ts'

export type FoundHostRecord = HostRecord & { file: string }

async function readHostRecord(file: string): Promise<FoundHostRecord[]> {
  // Hosts come and go at any moment, so a file may be gone or half written.
  const record = hostRecordSchema.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data
  return record ? [{ ...record, file }] : []
}

/** Every host that says it is running. Only connecting tells whether it still is. */
export async function readHostRecords(home: Home): Promise<FoundHostRecord[]> {
  const names = await readdir(home.run).catch(() => [])
  const files = names.filter((name) => name.endsWith('.json')).map((name) => join(home.run, name))
  return (await Promise.all(files.map(readHostRecord))).flat()
}
