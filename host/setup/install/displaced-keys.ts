import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../shared/json.ts'
import { putFile } from './copy-folder.ts'
import { deleteKey, readKey, writeKey } from './registry-keys.ts'

// On Windows all profiles share a registry key, so a second home folder takes it from the first. It gives it back.

export const DISPLACED_FILE: string = 'displaced.json'
const displacedSchema = z.object({ version: z.literal(1), manifests: z.record(z.string(), z.string()) })

/** By each key, the manifest that it named before. */
export async function displacedBy(hostFolder: string): Promise<Record<string, string>> {
  const text = await readFile(join(hostFolder, DISPLACED_FILE), 'utf8').catch(() => '')
  return displacedSchema.safeParse(parseJson(text)).data?.manifests ?? {}
}

export async function takeKey(key: string, manifest: string): Promise<void> {
  const [earlier, folder] = [await readKey(key), dirname(manifest)]
  if (earlier && earlier !== manifest) {
    const manifests = { ...(await displacedBy(folder)), [key]: earlier }
    await putFile(join(folder, DISPLACED_FILE), JSON.stringify({ version: 1, manifests }))
  }
  await writeKey(key, manifest)
}

export async function giveKeyBack(key: string, hostFolder: string): Promise<void> {
  const earlier = (await displacedBy(hostFolder))[key]
  await (earlier && existsSync(earlier) ? writeKey(key, earlier) : deleteKey(key))
}
