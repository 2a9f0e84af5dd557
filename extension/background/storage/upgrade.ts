import { z } from 'zod'
import { BUILD_FILE, BUILD_MARK } from '../../../protocol/identity.ts'
import { type SecretsRecord, secretsRecordSchema } from './records.ts'
import { seal, sealedSchema, unseal } from './sealing.ts'

// `tabreins setup` replaces the files of an unpacked extension, and Chrome goes on running the old ones until a reload.
// A reload empties session storage, so the old build hands its records over through local storage, which is on disk.

/** The host keeps the key to the secrets in a handover, and gives it once. */
export type KeyKeeper = { keep(key: string): Promise<unknown>; take(): Promise<string | null> }

/** Longer than any reload. After it, Chrome's tab IDs may be those of another run of the browser. */
const HANDOVER_MS = 10_000

const buildSchema = z.object({ build: z.string() })
const handoverSchema = z.object({
  version: z.literal(1),
  build: z.string(),
  at: z.number(),
  session: z.unknown(),
  secrets: sealedSchema.optional(),
})
type Handover = z.infer<typeof handoverSchema>

async function buildOnDisk(): Promise<string | undefined> {
  try {
    return buildSchema.parse(await (await fetch(chrome.runtime.getURL(BUILD_FILE))).json()).build
  } catch {
    return undefined
  }
}

async function storedHandover(): Promise<Handover | undefined> {
  return handoverSchema.safeParse((await chrome.storage.local.get('handover')).handover).data
}

/** Reloads the extension if its folder holds another build, and says whether it does. */
export async function reloadIfReplaced(keys: KeyKeeper): Promise<boolean> {
  const build = await buildOnDisk()
  if (build === undefined || build === BUILD_MARK) return false
  const last = await storedHandover()
  // Chrome turns off an extension that keeps reloading, as this would if the folder were half written.
  if (last?.build === build && Math.abs(Date.now() - last.at) < HANDOVER_MS) return false
  const { session, secrets: plain } = await chrome.storage.session.get(['session', 'secrets'])
  const secrets = plain ? await seal(JSON.stringify(plain)) : undefined
  // An older host cannot keep the key. The upgrade matters more than the masking.
  if (secrets) await keys.keep(secrets.key).catch(() => {})
  const handover: Handover = { version: 1, build, at: Date.now(), session, secrets: secrets?.sealed }
  await chrome.storage.local.set({ handover })
  chrome.runtime.reload()
  return true
}

/** The session of the build that has just reloaded into this one, given once. */
export async function takeHandedSession(): Promise<unknown> {
  const handover = await storedHandover()
  if (!handover?.session) return undefined
  await chrome.storage.local.set({ handover: { ...handover, session: null } })
  return Math.abs(Date.now() - handover.at) < HANDOVER_MS ? handover.session : undefined
}

/** The secrets of that session, given once. */
export async function takeHandedSecrets(keys: KeyKeeper): Promise<SecretsRecord | undefined> {
  const { secrets, ...rest } = (await storedHandover()) ?? {}
  if (!secrets) return undefined
  await chrome.storage.local.set({ handover: rest })
  const key = await keys.take().catch(() => null)
  return key ? secretsRecordSchema.safeParse(JSON.parse(await unseal(secrets, key))).data : undefined
}
