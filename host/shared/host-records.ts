import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Advert, advertSchema } from '../../protocol/client-link.ts'
import type { Home } from './home.ts'
import { parseJson } from './json.ts'

export type FoundAdvert = Advert & { file: string }

async function readAdvert(file: string): Promise<FoundAdvert[]> {
  // Hosts come and go at any moment, so a file may be gone or half written.
  const advert = advertSchema.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data
  return advert ? [{ ...advert, file }] : []
}

/** Every host that says it is running. Only connecting tells whether it still is. */
export async function readAdverts(home: Home): Promise<FoundAdvert[]> {
  const names = await readdir(home.run).catch(() => [])
  const files = names.filter((name) => name.endsWith('.json')).map((name) => join(home.run, name))
  return (await Promise.all(files.map(readAdvert))).flat()
}
