import { z } from 'zod'
import { messageOf, ToolError } from './errors.ts'
import type { Call } from './tools/index.ts'
import { parseCall } from './tools/parse-call.ts'

/** How every release introduces itself, so these two fields never change. */
export const versionsSchema = z.object({ linkVersion: z.number(), version: z.string() })
export type Versions = z.infer<typeof versionsSchema>

type Part = 'client' | 'host' | 'extension'
type Side = Partial<Versions> & { part: Part; linkVersion: number }

export const HOW_TO_UPDATE: Record<Part, string> = {
  client: 'Update the client: restart it, and if that is not enough, install the newest tabreins where it comes from.',
  host: 'Update the host: run `tabreins setup` from the newest tabreins.',
  extension:
    'Update the extension: run `tabreins setup` from the newest tabreins, and at chrome://extensions load or reload the folder that it prints.',
}

function nameOf({ part, version }: Side): string {
  return version ? `${part} (${version})` : part
}

/** Parts with one link version work together, whatever their releases. Otherwise this says which to update. */
export function mismatch(one: Side, other: Side): string | undefined {
  if (one.linkVersion === other.linkVersion) return undefined
  const [older, newer] = one.linkVersion < other.linkVersion ? [one, other] : [other, one]
  return `The ${nameOf(older)} is too old for the ${nameOf(newer)}. ${HOW_TO_UPDATE[older.part]}`
}

/** The sender has parsed this call already, so one that fails here needs a newer release. */
export function parseRelayedCall(part: Part, tool: string, args: unknown): Call {
  try {
    return parseCall(tool, args)
  } catch (error) {
    if (!(error instanceof ToolError) || error.code === 'TOO_LARGE') throw error
    throw new ToolError(error.code, `This call is newer than the ${part}. ${HOW_TO_UPDATE[part]} (${messageOf(error)})`)
  }
}

// The first release has no `prepared` in a run, and keeps these fields in the run itself. The host sends both forms and the
// extension takes both, so that either works with the other part of that release. This can go when LINK_VERSION rises.

function flatFieldsOf(holder: unknown): object {
  if (typeof holder !== 'object' || holder === null) return {}
  return Object.fromEntries(Object.entries(holder).filter(([name]) => ['files', 'fileUrl', 'imageType'].includes(name)))
}

/** A run as the host sends it. */
export function spreadPrepared<Run extends { prepared?: unknown }>(run: Run): Run {
  return { ...flatFieldsOf(run.prepared), ...run }
}

/** A run as it arrives, not yet checked. */
export function gatherPrepared(run: unknown): unknown {
  return typeof run !== 'object' || run === null || 'prepared' in run ? run : { ...run, prepared: flatFieldsOf(run) }
}
