import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Home } from '../../shared/home.ts'
import { parseJson } from '../../shared/json.ts'

/** In the installed host's folder. `setup` writes it last, and only if it has changed a file. */
export const INSTALLED_FILE: string = 'installed.json'

const installedSchema = z.object({
  version: z.literal(1),
  release: z.string(),
  /** The extension's build, so that a change to it alone makes this file new as well. */
  extension: z.string(),
  files: z.array(z.string()),
  /** The host's files of the release before. A process that still runs it may yet load them. */
  earlier: z.array(z.string()),
})
export type Installed = z.infer<typeof installedSchema>

export async function readInstalled(home: Home): Promise<Installed | undefined> {
  const text = await readFile(join(home.host, INSTALLED_FILE), 'utf8').catch(() => '')
  return installedSchema.safeParse(parseJson(text)).data
}
/** The host loads some of its files only when they are needed, so starting it does not show that all are there. */
export async function firstMissing(home: Home): Promise<string | undefined> {
  const { files = [] } = (await readInstalled(home)) ?? {}
  const wanted = [...files.map((name) => join(home.host, name)), join(home.extension, 'manifest.json')]
  return wanted.find((file) => !existsSync(file))
}
