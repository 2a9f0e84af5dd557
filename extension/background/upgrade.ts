import { z } from 'zod'
import { BUILD_FILE, BUILD_MARK } from '../../protocol/identity.ts'
import { IS_ISOLATED } from './isolation.ts'

// `tabreins setup` replaces the files of an unpacked extension, and Chrome goes on running the old ones until a reload.

/** Longer than any reload. After it, Chrome's tab IDs may be those of another run of the browser. */
const HANDOVER_MS = 10_000

const buildSchema = z.object({ build: z.string() })
const handoverSchema = z.object({ version: z.literal(1), build: z.string(), at: z.number(), session: z.unknown() })

async function buildOnDisk(): Promise<string | undefined> {
  try {
    return buildSchema.parse(await (await fetch(chrome.runtime.getURL(BUILD_FILE))).json()).build
  } catch {
    return undefined
  }
}

async function storedHandover(): Promise<z.infer<typeof handoverSchema> | undefined> {
  return handoverSchema.safeParse((await chrome.storage.local.get('handover')).handover).data
}

/** Reloads the extension if its folder holds another build, and says whether it does. */
export async function reloadIfReplaced(): Promise<boolean> {
  const build = IS_ISOLATED ? undefined : await buildOnDisk()
  if (build === undefined || build === BUILD_MARK) return false
  const last = await storedHandover()
  // Chrome turns off an extension that keeps reloading, as this would if the folder were half written.
  if (last?.build === build && Math.abs(Date.now() - last.at) < HANDOVER_MS) return false
  // A reload empties session storage.
  const { session } = await chrome.storage.session.get('session')
  await chrome.storage.local.set({ handover: { version: 1, build, at: Date.now(), session } })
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
