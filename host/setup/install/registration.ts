import { readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { EXTENSION_ID, NATIVE_HOST_NAME } from '../../../protocol/identity.ts'
import { parseJson } from '../../shared/json.ts'
import type { BrowserLocation } from './browsers.ts'
import { putFile } from './copy-folder.ts'
import { giveKeyBack, takeKey } from './displaced-keys.ts'
import { readKey } from './registry-keys.ts'

export const MANIFEST_NAME: string = `${NATIVE_HOST_NAME}.json`
const ORIGIN = `chrome-extension://${EXTENSION_ID}/`

const manifestSchema = z.object({
  name: z.literal(NATIVE_HOST_NAME),
  description: z.string(),
  path: z.string(),
  type: z.literal('stdio'),
  allowed_origins: z.array(z.string()).refine((origins) => origins.includes(ORIGIN)),
})

function isKey(registration: string): boolean {
  return registration.startsWith('HKCU\\')
}

/** The manifest files and registry keys by which this browser finds the host. */
export function registrationsOf({ folders, registryKeys }: BrowserLocation): string[] {
  return [
    ...folders.map((folder) => join(folder, MANIFEST_NAME)),
    ...registryKeys.map((key) => `${key}\\${NATIVE_HOST_NAME}`),
  ]
}

export async function register(place: BrowserLocation, launcher: string, otherIds: string[] = []): Promise<void> {
  const manifest: z.infer<typeof manifestSchema> = {
    name: NATIVE_HOST_NAME,
    description: 'Connects the tabreins extension to local agents',
    path: launcher,
    type: 'stdio',
    allowed_origins: [ORIGIN, ...otherIds.map((id) => `chrome-extension://${id}/`)],
  }
  for (const registration of registrationsOf(place)) {
    const file = isKey(registration) ? join(dirname(launcher), MANIFEST_NAME) : registration
    await putFile(file, `${JSON.stringify(manifest, null, 2)}\n`)
    if (isKey(registration)) await takeKey(registration, file)
  }
}

/** What a browser finds when it follows a registration. */
export async function follow(registration: string): Promise<'missing' | 'damaged' | { launcher: string }> {
  const file = isKey(registration) ? await readKey(registration) : registration
  const text = file && (await readFile(file, 'utf8').catch(() => undefined))
  if (text === undefined) return file && isKey(registration) ? 'damaged' : 'missing'
  const manifest = manifestSchema.safeParse(parseJson(text)).data
  return manifest ? { launcher: manifest.path } : 'damaged'
}

/** Leaves one that another home folder has since taken over. Returns whether it removed anything. */
export async function unregister(registration: string, launcher: string): Promise<boolean> {
  const found = await follow(registration)
  if (found === 'missing' || (found !== 'damaged' && found.launcher !== launcher)) return false
  await (isKey(registration) ? giveKeyBack(registration, dirname(launcher)) : rm(registration))
  return true
}
