import { appendFileSync, readFileSync, renameSync, statSync } from 'node:fs'
import { z } from 'zod'
import { LIMITS } from '../../protocol/limits.ts'
import { clip } from '../../protocol/text.ts'
import { parseJson } from './json.ts'
import { systemCode } from './system-error.ts'

/** Why a host stops when nothing is wrong with it. */
export const LINK_CLOSED: string = 'the browser closed the link'
const TEXT_CHARS = 500
const MOST_FRAMES = 8

/** All that can be logged. No field takes an address, an argument, or a message that may quote a page. */
const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('connected'), name: z.string(), host: z.string(), extension: z.string() }),
  z.object({ event: z.literal('refused'), reason: z.string() }),
  z.object({ event: z.literal('failed'), tool: z.string(), code: z.string(), ms: z.number() }),
  z.object({ event: z.literal('dropped'), method: z.string().optional(), code: z.string() }),
  z.object({ event: z.literal('stopped'), why: z.string() }),
  z.object({ event: z.literal('crashed'), error: z.string(), at: z.array(z.string()) }),
])
type LogEvent = z.infer<typeof eventSchema>

const entrySchema = z.object({ version: z.literal(1), time: z.iso.datetime(), pid: z.number() }).and(eventSchema)
export type HostLogEntry = z.infer<typeof entrySchema>

export type Log = (event: LogEvent) => void

function append(logFile: string, event: LogEvent): void {
  const entry: HostLogEntry = { version: 1, time: new Date().toISOString(), pid: process.pid, ...event }
  const line = JSON.stringify(entry, (_key, value) => (typeof value === 'string' ? clip(value, TEXT_CHARS) : value))
  try {
    const size = statSync(logFile, { throwIfNoEntry: false })?.size ?? 0
    if (size + Buffer.byteLength(line) >= LIMITS.hostLogBytes) renameSync(logFile, `${logFile}.1`)
    appendFileSync(logFile, `${line}\n`, { mode: 0o600 })
  } catch {
    // A full disk is no reason to stop serving.
  }
}

/** The kind of an error and where it was thrown, without its message. */
export function crashOf(error: unknown): LogEvent {
  if (!(error instanceof Error)) return { event: 'crashed', error: typeof error, at: [] }
  const { stack = '', message, name } = error
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : ''
  const at = (frames.match(/[\w.-]+:\d+:\d+(?=\)?$)/gm) ?? []).slice(0, MOST_FRAMES)
  return { event: 'crashed', error: systemCode(error) ?? name, at }
}

export function openLog(file: string): Log {
  return (event) => append(file, event)
}

/** The latest entry that says a host connected, refused its extension, stopped or crashed. */
export function lastHostEvent(file: string): HostLogEntry | undefined {
  let lines: string[]
  try {
    lines = readFileSync(file, 'utf8').split('\n')
  } catch {
    return undefined
  }
  for (const line of lines.reverse()) {
    const entry = entrySchema.safeParse(parseJson(line)).data
    if (entry && entry.event !== 'failed' && entry.event !== 'dropped') return entry
  }
  return undefined
}
