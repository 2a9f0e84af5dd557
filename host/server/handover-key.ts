import { createHash } from 'node:crypto'
import { mkdir, readFile, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { z } from 'zod'
import { LIMITS } from '../../protocol/limits.ts'
import type { Home } from '../shared/home.ts'
import { parseJson } from '../shared/json.ts'

// The key to the secrets that an extension has sealed before it reloads. The host restarts too, so it waits in a file.

const keptSchema = z.object({ version: z.literal(1), key: z.string(), keptAt: z.number() })

function fileFor(home: Home, profileId: string): string {
  return join(home.run, `handover-${createHash('sha256').update(profileId).digest('hex').slice(0, 16)}.key`)
}

export async function keepHandoverKey(home: Home, profileId: string, key: string): Promise<null> {
  const kept: z.infer<typeof keptSchema> = { version: 1, key, keptAt: Date.now() }
  await mkdir(home.run, { recursive: true, mode: 0o700 })
  await writeFile(fileFor(home, profileId), JSON.stringify(kept), { mode: 0o600, fsync: false })
  return null
}

export async function takeHandoverKey(home: Home, profileId: string): Promise<string | null> {
  const file = fileFor(home, profileId)
  try {
    const kept = keptSchema.safeParse(parseJson(await readFile(file, 'utf8'))).data
    await unlink(file)
    return kept && Math.abs(Date.now() - kept.keptAt) <= LIMITS.handoverKeyMs ? kept.key : null
  } catch {
    // There is none, or another request has just taken it.
    return null
  }
}
